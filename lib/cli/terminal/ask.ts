import { createInterface } from 'node:readline/promises'
import { isApprovalMandatory } from '../../guards/allowlist'
import type { Action } from '../../loop/interventions'
import { textOf } from '../../base/content'
import type { EventOf } from '../../trace/events'
import { type Call, type Decision, guardedArgs, type Run } from '../../trace/run'
import { harmless, note } from './printed'

export const hasTerminal = (): boolean => process.stdin.isTTY && process.stderr.isTTY

/** Resolves to null on Ctrl+C or Ctrl+D, or when the signal aborts. */
export async function ask(question: string, signal?: AbortSignal): Promise<string | null> {
  const reader = createInterface({ input: process.stdin, output: process.stderr })
  const closed = new Promise<null>((resolve) => reader.once('close', () => resolve(null)))
  return Promise.race([reader.question(harmless(question), { signal }).catch(() => null), closed]).finally(() =>
    reader.close(),
  )
}

export const confirm = async (question: string): Promise<boolean> =>
  /^y(es)?$/i.test((await ask(`${question} [y/N]: `))?.trim() ?? '')

const shown = (call: Call) => `${call.request.name} ${JSON.stringify(guardedArgs(call), null, 2)}`

async function askForApproval(call: Call, approve: 'all' | 'none' | undefined): Promise<Action | null> {
  const { name } = call.request
  const mandatory = call.tool !== undefined && isApprovalMandatory(call.tool, call.iteration.turn.setup.scenario)
  const decide = (approved: boolean, rest: object) => ({
    type: 'decide' as const,
    call: call.id,
    approved,
    forRun: false,
    ...rest,
  })
  if (approve === 'none' || (approve === 'all' && !mandatory))
    return decide(approve === 'all', { flag: `--approve ${approve}` })
  if (hasTerminal()) {
    const choices = mandatory ? '[y]es, [n]o' : '[y]es, [n]o, [a]lways in this run'
    const answer = (await ask(`The model asks to call ${shown(call)}\nRun it? ${choices}: `))?.trim().toLowerCase()
    const forRun = !mandatory && (answer === 'a' || answer === 'always')
    return answer === undefined ? null : decide(forRun || answer === 'y' || answer === 'yes', { forRun })
  }
  note(
    mandatory
      ? `Denied ${name}: an access rule requires a person to approve each call, and there is no terminal to ask on. --approve all does not lift that.`
      : `Denied ${name}: it needs approval, and there is no terminal to ask on. Pass --approve all, or --read-only ${name} if it changes nothing.`,
  )
  return decide(false, { flag: 'the default with nobody to ask' })
}

async function askForResult(call: Call): Promise<Action | null> {
  if (!hasTerminal())
    return { type: 'answer', call: call.id, isError: true, text: 'Nobody is at a terminal to answer this tool.' }
  const text = await ask(`The model calls ${shown(call)}\nResult: `)
  return text === null ? null : { type: 'answer', call: call.id, isError: false, text }
}

async function askForReply({ started, system, tools, items, itemCount }: Decision): Promise<Action | null> {
  if (!hasTerminal()) {
    note('Playing the model needs a terminal or the browser.')
    return null
  }
  const sent = items.slice(0, itemCount)
  const firstNew = sent.findLastIndex((item) => item.kind === 'model') + 1
  const opening = [
    `system: ${system.text}`,
    ...tools.map((tool) => `tool ${tool.name} ${JSON.stringify(tool.parameters)}: ${tool.description}`),
  ]
  const news = sent
    .slice(firstNew)
    .map((item) => `${item.kind}: ${textOf(item.kind === 'model' ? item.parts : item.content)}`)
  note([...(firstNew === 0 ? opening : []), ...news].join('\n'))
  const text = await ask('Your answer, or a call as NAME {ARGUMENTS}: ')
  if (text === null) return null
  const [, name, rawArgs = ''] = /^(\S+?)\s*(\{.*)$/.exec(text) ?? []
  return { type: 'reply', seq: started.seq, text: name ? '' : text, calls: name ? [{ name, rawArgs }] : [] }
}

/** Null if the person gives up on the turn. */
export async function askAtPause(
  run: Run,
  paused: EventOf<'turn-paused'>,
  approve: 'all' | 'none' | undefined,
): Promise<Action | null> {
  const call = run.calls.get(paused.call ?? '')
  const decision = run.decisions.at(-1)
  if (call) return paused.waitsFor === 'approval' ? askForApproval(call, approve) : askForResult(call)
  return paused.waitsFor === 'reply' && decision ? askForReply(decision) : { type: 'resume' }
}

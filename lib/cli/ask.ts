import { createInterface } from 'node:readline/promises'
import { isApprovalMandatory } from '../guards/allowlist'
import type { Action } from '../loop/actions'
import { type Call, guardedArgs } from '../trace/run'
import { harmless, note } from './printed'

export const hasTerminal = (): boolean => process.stdin.isTTY && process.stderr.isTTY

/** Resolves to null on Ctrl+C or Ctrl+D. */
export async function ask(question: string): Promise<string | null> {
  const reader = createInterface({ input: process.stdin, output: process.stderr })
  const closed = new Promise<null>((resolve) => reader.once('close', () => resolve(null)))
  return Promise.race([reader.question(harmless(question)).catch(() => null), closed]).finally(() => reader.close())
}

const shown = (call: Call) => `${call.request.name} ${JSON.stringify(guardedArgs(call), null, 2)}`

/** Null if the person gives up on the turn. */
export async function askForApproval(call: Call, approve: 'all' | 'none' | undefined): Promise<Action | null> {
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
      ? `Denied ${name}: policy requires a person to approve each call, and there is no terminal to ask on. --approve all does not lift that.`
      : `Denied ${name}: it needs approval, and there is no terminal to ask on. Pass --approve all, or --read-only ${name} if it changes nothing.`,
  )
  return decide(false, { flag: 'no terminal' })
}

export async function askForResult(call: Call): Promise<Action | null> {
  if (!hasTerminal())
    return { type: 'answer', call: call.id, isError: true, text: 'Nobody is at a terminal to answer this tool.' }
  const text = await ask(`The model calls ${shown(call)}\nResult: `)
  return text === null ? null : { type: 'answer', call: call.id, isError: false, text }
}

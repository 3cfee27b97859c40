import { textOf } from '../../base/content'
import { formatCount } from '../../base/format'
import { InputError } from '../../base/input-error'
import type { RequestContext } from '../../engine/engine'
import { checkedAnswer } from '../../engine/turns/server-requests'
import type { PersonAnswer } from '../../loop/interventions'
import type { Asked, Loop } from '../../loop/loop'
import { modelName } from '../../scenario/model'
import { unattendedAnswer } from '../../tools/mcp/form-answer'
import { type ElicitedField, elicitedFields, enteredValue } from '../../tools/mcp/form-fields'
import { ask, hasTerminal } from './ask'
import { note } from './printed'

const CANCEL = { action: 'cancel' } as const

async function actionFor(question: string, signal: AbortSignal): Promise<PersonAnswer['action']> {
  const answer = (await ask(`${question} [y]es, [n]o: `, signal))?.trim().toLowerCase()
  return answer === undefined ? 'cancel' : answer === 'y' || answer === 'yes' ? 'accept' : 'decline'
}

/** Null if the person gives up. */
async function askField(field: ElicitedField, signal: AbortSignal): Promise<string[] | null> {
  const { label, required, description, type, choices, initial } = field
  const values = choices?.map(([value]) => value)
  const about = [description, values?.join(type === 'array' ? ', ' : ' | '), required && 'required'].filter(Boolean)
  const hint =
    (about.length > 0 ? ` (${about.join('; ')})` : '') + (initial.length > 0 ? ` [${initial.join(', ')}]` : '')
  const text = await ask(`${label}${hint}: `, signal)
  if (text === null) return null
  const texts = (type === 'array' ? text.split(',').map((part) => part.trim()) : [text]).filter(Boolean)
  if (!values || texts.every((each) => values.includes(each))) return texts
  note(`Write one of ${values.join(', ')}.`)
  return askField(field, signal)
}

async function askPerson({ request, call, signal }: Asked): Promise<PersonAnswer> {
  const server = `MCP server "${call.tool?.source.server}"`
  if (request.kind === 'link')
    return {
      action: await actionFor(`${server} says: ${request.message}\n${request.link}\nHave you opened it?`, signal),
    }
  if (request.kind === 'sampling') {
    const { choice } = call.iteration.turn.setup.model
    const messages = request.messages.map(({ role, content }) => `${role}: ${textOf(content)}`)
    const wanted = `${server} asks ${modelName(choice)} for up to ${formatCount(request.maxTokens)} tokens, at your cost.`
    const action = await actionFor([wanted, `system: ${request.system}`, ...messages, 'Allow it?'].join('\n'), signal)
    const text = action === 'accept' && choice.provider === 'human' ? await ask('Your reply: ', signal) : undefined
    return text === null ? CANCEL : { action, text }
  }
  const action = await actionFor(`${server} asks: ${request.message}\nAnswer it?`, signal)
  if (action !== 'accept') return { action }
  const fields = elicitedFields(request.parameters)
  const entered = new Map<string, string[]>()
  for (const field of fields) {
    const texts = await askField(field, signal)
    if (!texts) return CANCEL
    if (texts.length > 0) entered.set(field.name, texts)
  }
  return { action, value: enteredValue(fields, entered) }
}

/** Answers what a server asks during a call: on the terminal, or by `--approve` or the default where there is none. */
export function askForServer(context: RequestContext, approve: 'all' | 'none' | undefined): NonNullable<Loop['ask']> {
  return async function answer(asked) {
    const given = unattendedAnswer(asked.request, approve === 'all')
    if (approve === 'none' || given.action === 'accept') return { ...given, by: `--approve ${approve}` }
    if (!hasTerminal()) {
      const what = { form: 'a form', link: 'a link', sampling: 'sampling' }[asked.request.kind]
      note(`Declined ${what} that ${asked.call.request.name} asked for: there is no terminal to ask on.`)
      return { ...given, by: 'the default with nobody to ask' }
    }
    try {
      return await checkedAnswer(context, asked, await askPerson(asked), 'terminal')
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      note(error.message)
      return answer(asked)
    }
  }
}

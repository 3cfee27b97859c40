import { textOf } from '../../base/content'
import { formatCount } from '../../base/format'
import { readsAsError } from '../../import/build/results'
import { callsOf, type Message, type Reply as ModelReply } from '../../import/conversation'
import { readSettings } from '../../import/messages/exchange'
import type { HeldItem, HoldDetail } from '../../trace/hold'
import type { ModelRequest } from '../send'
import { historyOf, type Observation } from '../wires/history'
import { catalogOf, systemOf } from '../wires/setup'
import { messagesOf } from './read-exchange'

/** Of a message that the run already shows whole. */
const MOST_OLD_CHARACTERS = 2000

export const newObservations = ({ wire, json }: ModelRequest): Observation[] =>
  historyOf(wire, json() ?? {}).observations.filter(({ sends }) => sends === 0)

export const isFailure = ({ isError, text }: Observation): boolean => isError || readsAsError(text)

const observationLabel = (name: string, isError?: boolean) =>
  `${isError ? 'Error' : 'Observation'}${name && ` from ${name}`}`

function itemOf(message: Message, isNew: boolean): HeldItem {
  const { role } = message
  const text =
    role === 'model'
      ? [textOf(message.parts), ...callsOf(message).map(({ name, rawArgs }) => `${name} ${rawArgs}`)].join('\n').trim()
      : textOf(message.content ?? [])
  const labels = { user: 'User', system: 'System message', model: 'Model' }
  return { label: role === 'tool' ? observationLabel(message.name, message.failed) : labels[role], text, isNew }
}

export function detailOf(request: ModelRequest, reply?: ModelReply): HoldDetail {
  const body = request.json() ?? {}
  const all = messagesOf(request)
  const messages = all.slice(
    Math.max(
      all.findIndex(({ role }) => role !== 'system'),
      0,
    ),
  )
  const firstNew = messages.findLastIndex(({ role }) => role === 'model') + 1
  const fresh = newObservations(request)
  const items = messages.map((message, place): HeldItem => {
    const observation = place >= firstNew && message.role === 'tool' && fresh.shift()
    if (!observation) return itemOf(message, place >= firstNew)
    const { name, text, index } = observation
    return { label: observationLabel(name, isFailure(observation)), text, isNew: true, index }
  })
  return {
    system: systemOf(request.wire, body),
    tools: catalogOf(body).map(({ name, description, parameters }) => ({ name, description, parameters })),
    items,
    isContinued: readSettings(body).continues !== undefined,
    reply: reply && {
      text: textOf(reply.parts),
      calls: callsOf(reply).map(({ name, rawArgs }) => ({ name, rawArgs })),
      error: reply.error,
    },
  }
}

/** Shorten it only once its secrets are out, or half of one could stay. */
export const shortened = (detail: HoldDetail): HoldDetail => ({
  ...detail,
  items: detail.items.map((item) => {
    const over = item.isNew ? 0 : item.text.length - MOST_OLD_CHARACTERS
    const text = `${item.text.slice(0, MOST_OLD_CHARACTERS)}\n[${formatCount(over)} more characters are sent]`
    return over > 0 ? { ...item, text } : item
  }),
})

import { isJsonObject, type Json, type JsonObject, objectsOf } from '../../base/content'
import { memoize } from '../../base/memoize'
import type { Message, Reply } from '../conversation'
import { asList, objectOf, stringOf } from '../json'
import { messagesIn, readSettings, type Request } from '../messages/exchange'
import { readMessages } from '../messages/messages'
import type { Pieces } from './pieces'

const FREE_TEXT = { type: 'object', properties: { input: { type: 'string' } }, required: ['input'] }

export const bodyOf = (pieces: Pieces): JsonObject =>
  Object.fromEntries(
    Array.from(pieces, ([key, piece]) => [key, Array.isArray(piece) ? piece.map(({ value }) => value) : piece.value]),
  )

// Equal parts of two requests give the same objects, so whatever is worked out from a message is worked out once.
const messagesOfItem = memoize((item: JsonObject) => readMessages([item]))
const joinedTo = memoize((first: Reply) =>
  memoize((second: Reply): Reply => ({ ...first, parts: [...first.parts, ...second.parts] })),
)

function messagesOf(items: Json[]): Message[] {
  const messages: Message[] = []
  for (const item of items)
    for (const message of isJsonObject(item) ? messagesOfItem(item) : readMessages([item])) {
      const last = messages.at(-1)
      if (last?.role === 'model' && message.role === 'model') messages[messages.length - 1] = joinedTo(last)(message)
      else messages.push(message)
    }
  return messages
}

/** Each tool that the agent runs. One that takes free text is read as its calls are, with that text as `input`. */
const toolsOf = memoize((tools: Json[]): Json[] =>
  tools.flatMap((given) => {
    const tool = objectOf(given)
    if (tool.type === 'namespace') return toolsOf(asList(tool.tools))
    return tool.type === 'custom' && !tool.input_schema
      ? { ...objectOf(tool.custom ?? tool), parameters: FREE_TEXT }
      : [given]
  }),
)

/** Codex declares its tools in an item, which has a prompt's role. */
export const isCatalogItem = ({ type }: JsonObject): boolean => type === 'additional_tools'

/** As the request writes them. Without such an item it is the request's own list, so equal requests give the same one. */
export function declaredTools(body: JsonObject): Json | undefined {
  const { tools } = readSettings(body)
  const inItems = objectsOf(body.input).flatMap((item) => (isCatalogItem(item) ? asList(item.tools) : []))
  return inItems.length > 0 ? [...asList(tools), ...inItems] : tools
}

/**
 * A whole request body of any provider's. `storedItem` gives an earlier reply's item, which a request to the Responses API
 * may name by its id alone.
 */
export function requestOf(
  body: JsonObject,
  storedItem: (id: string) => JsonObject | undefined = () => undefined,
): Request & { messages: Message[] } {
  const items = asList(messagesIn(body)).map((item) => {
    const { type, id } = objectOf(item)
    return (type === 'item_reference' && storedItem(stringOf(id))) || item
  })
  const { system, continues } = readSettings(body)
  const all = declaredTools(body)
  return {
    system,
    tools: Array.isArray(all) ? toolsOf(all) : (all ?? (continues ? undefined : [])),
    continues,
    messages: messagesOf(items),
  }
}

import { isJsonObject } from '../../base/content'
import type { Context } from '../../trace/context'
import { isSearchTool } from '../../scenario/deferral'

type Tools = Context['tools']

/** Each word of four letters or more by its first five, which drops most filler words and endings. */
const byStem = (text: string) =>
  new Map((text.toLowerCase().match(/\p{L}{4,}/gu) ?? []).map((word) => [word.slice(0, 5), word]))

function sharedWords(description: string, message: string): string[] {
  const wanted = byStem(message)
  return [...byStem(description)].flatMap(([stem, word]) => (wanted.has(stem) ? word : []))
}

/**
 * The tool whose description shares the most words with the message. In a tie, a word that only names an argument counts
 * for less, and then the first tool wins.
 */
export function bestFit(sent: Tools, message: string): string | undefined {
  const tools = sent.filter((tool) => !isSearchTool(tool))
  const scores = tools.map(({ description, parameters: { properties } }) => {
    const shared = sharedWords(description, message)
    const telling = shared.filter((word) => !(isJsonObject(properties) && Object.hasOwn(properties, word)))
    return shared.length && shared.length + telling.length / (shared.length + 1)
  })
  return tools[scores.indexOf(Math.max(1, ...scores))]?.name
}

/** What each description shares with the message, for a reply that gives its reason. */
export const describeFit = (tools: Tools, message: string): string =>
  tools
    .filter((tool) => !isSearchTool(tool))
    .map(({ name, description }) => {
      const shared = sharedWords(description, message).map((word) => `“${word}”`)
      return `\`${name}\` has ${shared.join(', ') || 'none'}`
    })
    .join(', and ')

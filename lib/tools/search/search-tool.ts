import { groupBy } from '../../base/sum'
import { isNamed, type ToolContract } from '../../scenario/tool'
import { DEFAULT_TERMS } from '../../scenario/default-terms'
import { COMMON_WORDS } from '../documents/rank'
import { freeToolName } from '../window-tool'
import { deferralOf, isAddedTool } from '../../scenario/deferral'
import type { Scenario } from '../../scenario/scenario'

export const SEARCH_TOOL = 'search_tools'

const MOST_SERVERS = 30
const TOPICS_EACH = 8
const VERBS = /^(get|list|create|update|delete|add|remove|set|read|write|search|find|manage|generate|retrieve|api)$/

/** `getFile`, `get_file` and `get-file` as words. */
export const spacedName = (name: string): string => name.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/[\W_]+/g, ' ')

/** The commonest nouns in some tools' names. */
function topicsOf(tools: readonly ToolContract[]): string {
  const words = tools
    .flatMap(({ name }) => spacedName(name).toLowerCase().split(' '))
    .filter((word) => word.length > 2 && word.length < 30 && !VERBS.test(word) && !COMMON_WORDS.has(word))
  const counted = [...groupBy(words, (word) => word.replace(/s$/, '')).values()]
  return counted
    .toSorted((a, b) => b.length - a.length)
    .slice(0, TOPICS_EACH)
    .map(([word]) => word)
    .join(', ')
}

/** A model searches only for what it supposes is there, so it is told each server's subjects. */
function subjectsOf(deferred: readonly ToolContract[]): string {
  const servers = [...groupBy(deferred, ({ source }) => source.server)].slice(0, MOST_SERVERS)
  return servers.map(([server, tools]) => (server ? `${server} (${topicsOf(tools)})` : topicsOf(tools))).join('; ')
}

/** The tool that stands in for the deferred ones, under a name that is still free in `catalog`. */
export function searchTool(catalog: readonly ToolContract[], deferred: readonly ToolContract[]): ToolContract {
  const name = freeToolName(SEARCH_TOOL, catalog)
  const subjects = subjectsOf(deferred)
  return {
    ...DEFAULT_TERMS,
    name,
    description:
      'Finds tools that are not loaded yet, and loads the best matches so that you can call them. ' +
      `Search before you say that something cannot be done.${subjects && ` Subjects include: ${subjects}.`}`,
    parameters: {
      type: 'object',
      properties: {
        query: {
          type: 'string',
          description: 'A few keywords for one action, such as "create calendar event", or exact tool names',
        },
      },
      required: ['query'],
    },
    effect: 'read-only',
    source: { kind: 'search', name },
  }
}

/** A catalog with the deferred tools marked and the search added. The model is told only of those that are open. */
export function withSearch<Tool extends ToolContract>(
  catalog: readonly Tool[],
  setting: Pick<Scenario, 'defer'>,
  isOpen: (tool: Tool) => boolean = () => true,
): [tools: Tool[], search: ToolContract[]] {
  const keep = deferralOf(setting)?.keep
  const tools = catalog.map((tool): Tool => {
    if (keep && !isAddedTool(tool) && !isNamed(tool, keep)) return { ...tool, deferred: true }
    return tool.deferred ? { ...tool, deferred: undefined } : tool
  })
  const hidden = tools.filter((tool) => tool.deferred && isOpen(tool))
  return [tools, hidden.length > 0 ? [searchTool(catalog, hidden)] : []]
}

/** What a model is told when it calls a deferred tool too early. */
export const notLoadedMessage = (tool: string, search: string): string =>
  `${tool} is not loaded. Call ${search} with the query ${JSON.stringify(tool)}, and then call it again.`

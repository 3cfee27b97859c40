import { textOf } from '../../base/content'
import { countParts, countTool } from '../../cost/count-tokens'
import { countedText } from '../../loop/context-pack'
import type { ModelResult } from '../../models/model'
import { isSearchTool, searchLimitOf, withLoaded } from '../../scenario/deferral'
import type { Scenario } from '../../scenario/scenario'
import { answerSearch } from '../../tools/search/find-tools'
import { withSearch } from '../../tools/search/search-tool'
import type { Context } from '../../trace/context'
import { argsOf, callId, type CallPart } from '../../trace/reply'
import { type Cost, joinCosts } from '../attempt'
import { answersOf, type Case } from './case'
import { knownAs, type ToolSearch, type TriedTool } from './selection'
import { memoize } from '../../base/memoize'

/** After this many replies that only search, the model's decision is taken to be no tool. */
const MOST_SEARCH_ROUNDS = 3

/** `tools` are all that the model may use. Under `defer` it is sent them only once it has found them. */
export type TriedContext = Omit<Context, 'tools'> & { tools: TriedTool[]; defer?: Scenario['defer'] }

export interface Decided {
  reply: ModelResult
  /** Of all its model calls. */
  cost: Cost
  /** Those that the last call was sent. */
  tools: TriedTool[]
  search?: ToolSearch
}

/** A catalog with its deferred tools marked, and the search. Attempts with one catalog share it, and so its index. */
const searchable = memoize((catalog: TriedTool[]) =>
  memoize((defer: Scenario['defer']): TriedTool[] => {
    const [tools, search] = withSearch(catalog, { defer })
    return [...tools, ...search.map(countTool)]
  }, new Map()),
)

/** The calls that an estimate supposes: under `defer`, one that searches and one with as many tools as a search loads. */
export function expectedCalls(context: TriedContext): Context[] {
  const open = searchable(context.tools)(context.defer)
  const deferred = open.filter((tool) => tool.deferred).map(({ name }) => name)
  const loadings = deferred.length > 0 ? [[], deferred.slice(0, searchLimitOf(context))] : [[]]
  return loadings.map((loaded) => ({ ...context, tools: withLoaded(open, loaded) }))
}

/** Whether the tools of some right answer were all sent in the end, and the worst of their best ranks. */
function findingOf(given: Case, sent: TriedTool[], rankings: string[][]): Pick<ToolSearch, 'found' | 'rank'> {
  const answers = answersOf(given).filter((calls) => calls.length > 0)
  if (answers.length === 0) return { found: null, rank: null }
  const isSent = ({ name }: { name: string }) => sent.some((tool) => knownAs(tool) === name)
  const rankOf = ({ name }: { name: string }) =>
    Math.min(...rankings.map((names) => names.indexOf(name) + 1 || Infinity))
  const rank = Math.min(...answers.map((calls) => Math.max(...calls.map(rankOf))))
  return { found: answers.some((calls) => calls.every(isSent)), rank: Number.isFinite(rank) ? rank : null }
}

/** Asks for a decision. Under `defer`, replies that only search are answered first, and what they find is loaded. */
export async function decideAfterSearch(
  ask: (context: Context) => Promise<[ModelResult, Cost]>,
  given: Case,
  context: TriedContext,
): Promise<Decided> {
  const open = searchable(context.tools)(context.defer)
  const name = open.find(isSearchTool)?.name
  const firstNames = new Map(open.map((tool) => [tool.name, knownAs(tool)]))
  const known = (names: string[]) => names.map((each) => firstNames.get(each) ?? each)
  const isSearch = (part: CallPart) => part.name === name
  const items = [...context.items]
  // A tool that an earlier step of the case called has been found already.
  const loaded = new Set(items.flatMap((item) => (item.kind === 'observation' ? item.name : [])))
  const queries: ToolSearch['queries'] = []
  const rankings: string[][] = []
  let spent: Cost | undefined

  for (let round = 0; ; round++) {
    const tools = withLoaded(open, loaded)
    const [reply, own] = await ask({ ...context, tools, items: [...items] })
    const cost = (spent = spent ? joinCosts(spent, own) : own)
    if (name === undefined) return { reply, cost, tools }
    const calls = reply.parts.filter((part) => part.type === 'call')
    if ('error' in reply || calls.length === 0 || !calls.every(isSearch) || round === MOST_SEARCH_ROUNDS) {
      const parts = reply.parts.filter((part) => part.type !== 'call' || !isSearch(part))
      return { reply: { ...reply, parts }, cost, tools, search: { queries, ...findingOf(given, tools, rankings) } }
    }

    // Signatures hold only for the tools that they were made with.
    const parts = reply.parts.map((part) => ({ ...part, meta: undefined }))
    const seq = Math.max(0, ...items.map((item) => item.seq)) + 1
    items.push({ kind: 'model', seq, parts, tokens: countParts(parts), signedFor: '' })
    for (const call of calls) {
      const {
        query,
        found,
        ranked,
        content,
        isError = false,
      } = await answerSearch(open, argsOf(call) ?? {}, searchLimitOf(context))
      const id = callId(seq, reply.parts.indexOf(call))
      items.push({ kind: 'observation', seq, call: id, name, isError, ...countedText(textOf(content)) })
      for (const each of found) loaded.add(each)
      queries.push({ query: query.slice(0, 1000), found: known(found) })
      rankings.push(known(ranked))
    }
  }
}

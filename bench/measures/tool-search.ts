import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { z } from 'zod'
import { JsonObject } from '../../lib/base/content-schema'
import { formatCount } from '../../lib/base/format'
import { sumOf } from '../../lib/base/sum'
import { countTool } from '../../lib/cost/count-tokens'
import { SEARCH_LIMIT } from '../../lib/scenario/deferral'
import { Scenario } from '../../lib/scenario/scenario'
import type { ToolContract } from '../../lib/scenario/tool'
import { DEFAULT_TERMS } from '../../lib/scenario/default-terms'
import { catalogOf } from '../../lib/tools/catalog'
import { findTools } from '../../lib/tools/search/find-tools'
import { searchTool } from '../../lib/tools/search/search-tool'
import type { Row } from '../support/table'

const Described = z.object({ name: z.string(), description: z.string().default('') })
const Catalog = z.object({ tools: z.array(Described.extend({ inputSchema: JsonObject })) })
const Requests = z.array(z.object({ request: z.string(), query: z.string(), tools: z.string() }))
const Question = z.object({
  question: z.array(z.array(z.object({ content: z.string() }))),
  function: z.array(Described.extend({ parameters: JsonObject })),
})
const Answer = z.object({ ground_truth: z.array(JsonObject) })

type Asked = [query: string, right: string[]]

const contractOf = (
  tool: Pick<ToolContract, 'name' | 'description' | 'parameters'>,
  server?: string,
): ToolContract => ({
  ...DEFAULT_TERMS,
  ...tool,
  source: { kind: 'mcp', name: tool.name, server },
})

const linesOf = (file: string): unknown[] =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

function catalogsIn(folder: string): ToolContract[] {
  const contracts = readdirSync(folder)
    .filter((file) => file.endsWith('.json'))
    .flatMap((file) =>
      Catalog.parse(JSON.parse(readFileSync(join(folder, file), 'utf8'))).tools.map(({ inputSchema, ...tool }) =>
        contractOf({ ...tool, parameters: inputSchema }, basename(file, '.json')),
      ),
    )
  return catalogOf(contracts, Scenario.parse({}))
}

/** The functions of all cases as one catalog, the first of each name, and each question that has an answer. */
function bfclIn(folder: string): [ToolContract[], Asked[]] {
  const cases = readdirSync(join(folder, 'possible_answer')).flatMap((file) => {
    const answers = z.array(Answer).parse(linesOf(join(folder, 'possible_answer', file)))
    const questions = z.array(Question).parse(linesOf(join(folder, file)))
    return questions.map((each, index) => ({ ...each, right: answers[index]?.ground_truth.flatMap(Object.keys) ?? [] }))
  })
  const functions = new Map(
    cases.flatMap((each) => each.function.map((tool) => [tool.name, tool] as const)).toReversed(),
  )
  return [
    [...functions.values()].map((tool) => contractOf(tool)),
    cases.map(({ question, right }) => [question.flat().at(-1)?.content ?? '', right]),
  ]
}

async function foundRow(measure: string, tools: ToolContract[], asked: Asked[]): Promise<Row> {
  const ranks: number[] = []
  for (const [query, right] of asked)
    ranks.push((await findTools(tools, query, SEARCH_LIMIT)).ranked.findIndex((name) => right.includes(name)))
  const within = (most: number) => ranks.filter((rank) => rank >= 0 && rank < most).length
  return { measure, result: `of ${asked.length}: first ${within(1)}, in five ${within(5)}, in ten ${within(10)}` }
}

async function tokensRow(measure: string, tools: ToolContract[], queries: string[]): Promise<Row> {
  const tokensOf = (some: ToolContract[]) => sumOf(some, (tool) => countTool(tool).tokens)
  const search = tokensOf([searchTool(tools, tools)])
  let loaded = 0
  for (const query of queries) {
    const { found } = await findTools(tools, query, SEARCH_LIMIT)
    loaded += tokensOf(tools.filter(({ name }) => found.includes(name))) / queries.length
  }
  const [all, before, after] = [tokensOf(tools), search, Math.round(search + loaded)].map(formatCount)
  return { measure, result: `${all} all loaded, ${before} deferred, ${after} after one search (mean)` }
}

async function cpuMs(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage()
  await work()
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1000
}

export async function* toolSearch(): AsyncGenerator<Row> {
  const corpus = process.env.TURNSCOPE_CORPUS
  if (!corpus) return yield { measure: 'Tool search', result: 'skipped: set TURNSCOPE_CORPUS' }
  const tools = catalogsIn(join(corpus, 'catalogs'))
  const requests = Requests.parse(parse(readFileSync('bench/support/tool-requests.csv'), { columns: true })).map(
    (row) => ({ ...row, right: row.tools.split(' ') }),
  )
  const queries = requests.map(({ query }) => query)

  for (const copies of [1, 15]) {
    const many = Array.from({ length: copies }, (_, copy) => tools.map((tool) => ({ ...tool, name: tool.name + copy })))
    const catalog = many.flat()
    const first = await cpuMs(() => findTools(catalog, 'first', SEARCH_LIMIT))
    const all = await cpuMs(() => Promise.all(queries.map((query) => findTools(catalog, query, SEARCH_LIMIT))))
    const result = `${first.toFixed(0)} ms for the first, then ${(all / queries.length).toFixed(2)} ms each`
    yield { measure: `CPU time to search ${formatCount(catalog.length)} tools`, result }
  }

  const github = tools.filter(({ source }) => source.server === 'github')
  const forGithub = requests.filter(({ right }) => github.some(({ name }) => right.includes(name)))
  yield await tokensRow(`Catalog tokens a call, ${tools.length} tools`, tools, queries)
  yield await tokensRow(
    `Catalog tokens a call, GitHub's ${github.length}`,
    github,
    forGithub.map(({ query }) => query),
  )

  // The ranking was tuned on the first of each two requests. Leave the second out of any tuning.
  for (const [place, half] of ['tuned', 'held-out'].entries())
    for (const form of ['query', 'request'] as const) {
      const asked = requests.flatMap((row, index): Asked[] => (index % 2 === place ? [[row[form], row.right]] : []))
      yield await foundRow(`Found by the ${form}, ${half} half`, tools, asked)
    }
  const [functions, questions] = bfclIn(join(corpus, 'bfcl'))
  yield await foundRow(`Found by a BFCL question, among ${functions.length} functions`, functions, questions)
}

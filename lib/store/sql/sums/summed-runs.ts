import { groupBy } from '../../../base/sum'
import type { RunRollup, SpendRollup, StopRollup, ToolRollup } from '../../../trace/listing/rollup'
import type { Queries } from '../database'
import { readLabels } from '../runs/label-sql'
import type { SummedRun } from './change-sums'

export const withTool = <Row extends { tool: string }>(row: Row): Row => ({ ...row, tool: JSON.parse(row.tool) })

const MONEY = 'tokens, usd, example_usd AS "exampleUsd", unpriced'

const TOTALS = `SELECT run, created_at AS "createdAt", owner, labels, estimated, ${MONEY},
  (SELECT COUNT(*) FROM experiment_runs WHERE run = runs.run) AS experiment
  FROM run_totals JOIN runs USING (run) WHERE run IN ?`
const STOPS = 'SELECT run, reason, tool, turns FROM run_stops WHERE run IN ?'
const TOOLS = `SELECT run, tool, calls, failures, timed, ms, sized, size, ${MONEY},
  in_agents_tokens AS "inAgentsTokens", in_agents_usd AS "inAgentsUsd" FROM run_tools WHERE run IN ?`
const spendSql = (dimension: SpendRollup['dimension']) =>
  `SELECT run, '${dimension}' AS dimension, at, name, price, estimated, tokens, usd FROM ${dimension}_spend WHERE run IN ?`

type Totals = Pick<SummedRun, 'createdAt' | 'owner' | 'experiment'> &
  Pick<RunRollup, 'estimated' | 'tokens' | 'usd' | 'exampleUsd' | 'unpriced'> & { run: number; labels: string }

/** What the sums hold of these runs, by their keys. A run is in the sums for as long as it has a rollup, stale or not. */
export async function summedRuns(queries: Queries, keys: number[]): Promise<Map<number, SummedRun>> {
  const totals = keys.length > 0 ? await queries.all<Totals>(TOTALS, keys) : []
  if (totals.length === 0) return new Map()
  const byRun = async <Row>(sql: string) =>
    groupBy(await queries.all<Row & { run: number }>(sql, keys), ({ run }) => run)
  const [stops, tools, byModel, byTool] = await Promise.all([
    byRun<StopRollup>(STOPS),
    byRun<ToolRollup>(TOOLS),
    byRun<SpendRollup>(spendSql('model')),
    byRun<SpendRollup>(spendSql('tool')),
  ])
  return new Map(
    totals.map(({ run, createdAt, owner, labels, experiment, ...figures }) => {
      const spend = [...(byModel.get(run) ?? []), ...(byTool.get(run) ?? [])]
      const rollup = {
        ...figures,
        stops: stops.get(run)?.map(withTool) ?? [],
        tools: tools.get(run)?.map(withTool) ?? [],
        spend: spend.map((row) => ({ ...row, name: JSON.parse(row.name) })),
      }
      return [run, { createdAt, owner, labels: readLabels(labels), experiment, rollup }]
    }),
  )
}

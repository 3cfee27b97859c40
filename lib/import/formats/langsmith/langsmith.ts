import { sumOf } from '../../../base/sum'
import { plural } from '../../../base/format'
import { isJsonObject, type Json, type JsonObject } from '../../../base/content'
import type { Format } from '../format'
import { type MaybeJson, objectsOf } from '../../json'
import { spanFormat } from '../span-files'
import { totalsOfRun, runIdOf, spanOfRun, statedUsage, traceIdOfRun } from './span-of'

const isRun = (record: JsonObject) =>
  typeof record.run_type === 'string' && Boolean(record.id ?? record.run_id) && 'start_time' in record

/** The API gives a page under `runs`, a tree nests them under `child_runs`, and the SDK sends `post` and `patch`. */
function* runsIn(record: JsonObject, parent?: JsonObject): Generator<JsonObject> {
  const isOne = isRun(record) || typeof record.dotted_order === 'string'
  const run = parent
    ? { ...record, parent_run_id: parent.id ?? null, trace_id: record.trace_id ?? parent.trace_id ?? parent.id ?? null }
    : record
  if (isOne) yield run
  for (const child of [record.child_runs, record.runs, record.traces, record.post, record.patch].flatMap(objectsOf))
    yield* runsIn(child, isOne ? run : undefined)
}

/** The SDK sends a run when it starts and the rest of it when it ends. */
async function* wholeRuns(records: AsyncIterable<Json>): AsyncGenerator<JsonObject> {
  const running = new Map<MaybeJson, JsonObject>()
  for await (const record of records)
    for (const piece of isJsonObject(record) ? runsIn(record) : []) {
      const id = runIdOf(piece)
      const given = Object.entries(piece).filter(([, value]) => value !== null)
      const run: JsonObject = { ...running.get(id), ...Object.fromEntries(given) }
      running.set(id, run)
      if (!run.end_time || !run.run_type) continue
      running.delete(id)
      yield run
    }
  yield* [...running.values()].filter(isRun)
}

/** A root run states its trace's tokens. They are compared with those of the model runs that the file holds. */
async function* checkedRuns(runs: AsyncIterable<JsonObject>, notes: string[]): AsyncGenerator<Json> {
  const missing = new Map<MaybeJson, number>()
  for await (const run of runs) {
    const isModel = run.run_type === 'llm'
    if (isModel === Boolean(run.parent_run_id)) {
      const usage = statedUsage(run) ?? (isModel ? totalsOfRun(run).usage : null)
      const tokens = (usage?.inputTokens ?? 0) + (usage?.outputTokens ?? 0)
      missing.set(traceIdOfRun(run), (missing.get(traceIdOfRun(run)) ?? 0) + (isModel ? -tokens : tokens))
    }
    yield run
  }
  const gaps = [...missing.values()].filter((tokens) => tokens > 0)
  if (gaps.length > 0)
    notes.push(
      `For ${plural(gaps.length, 'trace')} LangSmith states ${plural(sumOf(gaps, Number), 'token')} that no model run in the file has. Export them with their child runs.`,
    )
}

const spans = spanFormat(
  { id: 'langsmith', label: 'LangSmith', detect: (record) => [...runsIn(record)].some(isRun) },
  (run) => [spanOfRun(run)],
)

export const langsmith: Format = {
  ...spans,
  read: (records, notes) => spans.read(checkedRuns(wholeRuns(records), notes), notes),
}

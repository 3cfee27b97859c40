import { stringify } from 'csv-stringify/sync'
import { type Bill, billOf } from '../cost/bill'
import { tidy } from '../cost/prices/cost-of'
import { isExample, listedModel } from '../trace/listing/listing'
import { CSV_OPTIONS } from '../base/csv-options'
import { textOf } from '../base/content'
import type { RunEvent } from '../trace/events'
import {
  type Call,
  eventOfCall,
  guardedArgs,
  type Iteration,
  msBetween,
  recordedObservationOf,
  type Run,
} from '../trace/run'
import { rootTurn } from '../trace/step'
import { exportedRun } from './run-file'

const COLUMNS = `run step time turn iteration thread kind name outcome ms inputTokens outputTokens cacheReadTokens
  cacheWriteTokens reasoningTokens estimated costUsd examplePrice observationTokens billedTokens arguments text`.split(
  /\s+/,
)

/** Excel's limit is 32,767. */
const MOST_IN_CELL = 32_000

const cell = (text: string) =>
  text.length > MOST_IN_CELL ? `${text.slice(0, MOST_IN_CELL)}… [${text.length - MOST_IN_CELL} more characters]` : text

function rowsOf(run: Run, bill: Bill) {
  const turns = new Map(run.main.turns.map(({ started }, index) => [started, index + 1]))
  const placeOf = ({ seq, at, thread }: RunEvent, { turn, number }: Iteration) => ({
    step: seq,
    time: at === null ? null : new Date(at).toISOString(),
    turn: turns.get(rootTurn(turn).started),
    iteration: number,
    thread,
  })
  const billed = new Map(bill.observations.map(({ call, tokens }) => [call, tokens]))

  const models = bill.calls.flatMap(({ entry: { decision, ended, usage }, estimated, costUsd }) => [
    {
      ...placeOf(decision.started, decision.iteration),
      kind: 'model',
      name: listedModel(run, decision.model.choice),
      outcome: ended.type === 'model-failed' ? 'error' : 'ok',
      ms: msBetween(decision.started, ended),
      ...usage,
      estimated,
      costUsd: costUsd === null ? null : tidy(costUsd),
      examplePrice: isExample(decision),
      text: cell(ended.type === 'model-failed' ? ended.error.message : textOf(ended.parts)),
    },
    ...ended.parts
      .filter((part) => part.type === 'hosted')
      .map(({ name, rawArgs, isError }) => ({
        ...placeOf(ended, decision.iteration),
        kind: 'tool',
        name,
        outcome: isError ? 'error' : 'ok',
        arguments: cell(rawArgs),
      })),
  ])

  function callRow(call: Call) {
    const { request, attempts, observed } = call
    const [first] = attempts
    const event = eventOfCall(call) ?? run.events[Number.parseInt(call.id)]
    const observation = recordedObservationOf(call)
    const args = guardedArgs(call)
    return {
      ...(event && placeOf(event, call.iteration)),
      kind: 'tool',
      name: request.name,
      outcome: observed?.outcome ?? 'unknown',
      ms: first && msBetween(first.started, attempts.at(-1)?.ended),
      observationTokens: observation && observed?.tokens,
      billedTokens: observation && billed.get(call),
      arguments: cell(args ? JSON.stringify(args) : request.rawArgs),
      text: cell(textOf(observation ?? [])),
    }
  }
  return [...models, ...[...run.calls.values()].map(callRow)].toSorted((a, b) => (a.step ?? 0) - (b.step ?? 0))
}

/** A row for each attempt at a model and each tool call. Only the former have tokens and money, so columns can be summed. */
export function runCsvOf(id: string, given: Run, everything = false): string {
  const run = exportedRun(given, everything)
  return stringify(
    rowsOf(run, billOf(run)).map((row) => ({ run: id, ...row })),
    { ...CSV_OPTIONS, columns: COLUMNS, cast: { boolean: String, number: (value) => String(tidy(value)) } },
  )
}

import { formatUsd, plural } from '../base/format'
import { groupBy, sumOf } from '../base/sum'
import { parsePolicy } from '../policies/policy'
import type { AdviceCase, AdviceKind } from '../trace/listing/advice-rollup'
import { casesInSteps } from './advice/cases-of'
import { isFat } from './advice/detectors/results'
import { isPattern, savedBy, stepsOf } from './advice/merge-cases'
import { sightingWords, times } from './advice/sighting-words'
import { type Bill, type ObservationBill, shareOf } from './bill'
import { carriageOf } from './bill-words'
import { type Amount, totalOf } from './call-bill'
import { SLICE, SLICE_POLICY } from './fat'
import { onlyRetries } from './retries'
import { atOnce, type Steps } from './steps'
import { type Resized, resizedBy } from './what-if/resized'
import { whatIfInSteps } from './what-if/what-if'

export interface Finding {
  kind: 'fat-observation' | 'retry-storm' | keyof typeof SAVING_WORDS
  /** Of its step's event: a call's `call-observed`, or a decision's `model-started`. */
  seq: number
  text: string
  /** For a broken cache, the tokens are those that would have been read from it. */
  saving: Amount
}

const MOST_FINDINGS = 5
/** Of the run. A smaller saving is not worth a sentence. */
const LEAST_SHARE = 0.02
/** Attempts at one thing. */
const STORM = 3

const inWords = ({ tokens, costUsd }: Amount) =>
  `${plural(tokens, 'token')}${costUsd ? ` (${formatUsd(costUsd)})` : ''}`
const byTool = (observations: ObservationBill[]) => [...groupBy(observations, ({ call }) => call.request.name)]

/** Exact sizes take a pass over the results' text. Past this many tokens, each is only held to the limit. */
export const isQuickToSlice = ({ observations }: Bill): boolean => sumOf(observations, ({ size }) => size) <= 1e6

/** The saving is what-if's for that tool under `SLICE_POLICY`, so that the two never differ. */
function* fatObservations(bill: Bill, slices: Resized | undefined): Steps<Finding[]> {
  const long = byTool(bill.observations.filter(({ size, sends }) => size > SLICE && sends > 0))
  const tools = long.filter(([, group]) => group.some(isFat)).slice(0, MOST_FINDINGS)
  const exact = new Map(slices?.sizes.map((size) => [size.seq, size]))
  const findings: Finding[] = []
  for (const [name, group] of tools) {
    yield
    const fattest = group.find(isFat) ?? group[0]
    const own = bill.observations.filter(({ call }) => call.request.name === name).map(({ call }) => call)
    const sizes = resizedBy(own, parsePolicy(SLICE_POLICY)).sizes.map((held) => exact.get(held.seq) ?? held)
    yield
    const { savedTokens: tokens, savedUsd: costUsd } = yield* whatIfInSteps(bill, { observations: { sizes } })
    const others = group.length > 1 ? ` and ${plural(group.length - 1, 'other')}` : ''
    const text = `An observation of ${plural(carriageOf(fattest).each, 'token')} from ${name} was sent ${times(fattest.sends)}. Cutting it${others} to ${SLICE} tokens would save ${inWords({ tokens, costUsd })}.`
    findings.push({ kind: 'fat-observation', seq: fattest.seq, text, saving: { tokens, costUsd } })
  }
  return findings
}

function toolStorms(bill: Bill): Finding[] {
  const retries = bill.calls.filter(({ entry }) => onlyRetries(entry.decision.iteration))
  const retriesByTool = groupBy(retries, ({ entry }) => entry.decision.iteration.calls[0]?.request.name)
  const stormy = bill.observations.filter(({ call }) => call.modelRetry + 1 >= STORM)
  return byTool(stormy).map(([name, group]) => {
    const { seq, call } = group.reduce((worst, each) => (each.call.modelRetry > worst.call.modelRetry ? each : worst))
    const saving = totalOf(retriesByTool.get(name) ?? [], bill.costUsd && 0)
    const cost = saving.tokens > 0 ? ` The model calls that only tried it again took ${inWords(saving)}.` : ''
    const text = `The model asked for ${name} ${times(call.modelRetry + 1)} in a row because it kept failing.${cost}`
    return { kind: 'retry-storm', seq, text, saving }
  })
}

function modelStorm({ calls, failedCalls: { count, ...saving } }: Bill): Finding[] {
  const first = calls.find(({ entry }) => entry.decision.iteration.decisions.length >= STORM)
  if (!first) return []
  const text = `The provider failed ${times(count)}.${saving.tokens > 0 ? ` The failed attempts took ${inWords(saving)}.` : ''}`
  return [{ kind: 'retry-storm', seq: first.seq, text, saving }]
}

/** The kinds of advice that one run can show by itself, and what each says of its saving. */
const SAVING_WORDS = {
  'repeated-error': (saving) => `That took ${inWords(saving)}.`,
  'repeated-read': (saving) => `Carrying it again took ${inWords(saving)}.`,
  'no-cache': ({ costUsd }) => `Turning it on would save ${formatUsd(costUsd)}.`,
  'broken-cache': ({ tokens, costUsd }) =>
    `${plural(tokens, 'token')} were billed afresh${costUsd ? `, which cost ${formatUsd(costUsd)} more` : ''}.`,
  'long-context': (saving) => `Starting afresh might have saved ${inWords(saving)}.`,
  'long-hunt': (saving) => `Giving up early might have saved ${inWords(saving)}.`,
  'small-results': (saving) => `Halving them would save ${inWords(saving)}.`,
} satisfies Partial<Record<AdviceKind, (saving: Amount) => string>>

const isFinding = (kind: AdviceKind): kind is keyof typeof SAVING_WORDS => kind in SAVING_WORDS

function findingOf({ savings, kind, ...cause }: AdviceCase, bill: Bill): Finding | [] {
  const { count, tokens, usd, exampleUsd } = savedBy(savings)
  const [seq] = stepsOf(savings)
  if (seq === undefined || !isFinding(kind) || !isPattern({ kind, count })) return []
  // Errors that all came in a row are a retry storm.
  const isStorm = ({ call }: ObservationBill) =>
    cause.tools?.includes(call.request.name) && call.modelRetry + 1 >= count
  if (kind === 'repeated-error' && bill.observations.some(isStorm)) return []
  const saving = { tokens, costUsd: bill.knownUsd === null ? null : usd + exampleUsd }
  return { kind, seq, saving, text: `${sightingWords({ ...cause, kind, count })} ${SAVING_WORDS[kind](saving)}` }
}

/**
 * At most a few, the largest saving first. Like cases for one tool or cause are one finding. `slices` are the exact
 * sizes under `SLICE_POLICY`, where those are known.
 */
export const findingsOf = (bill: Bill, slices?: Resized): Finding[] => atOnce(findingsInSteps(bill, slices))

export function* findingsInSteps(bill: Bill, slices?: Resized): Steps<Finding[]> {
  const cases = yield* casesInSteps(bill)
  const fat = yield* fatObservations(bill, slices)
  yield
  return [...fat, ...cases.flatMap((found) => findingOf(found, bill))]
    .filter(({ kind, saving }) => kind === 'repeated-error' || shareOf(saving, bill) >= LEAST_SHARE)
    .concat(toolStorms(bill), modelStorm(bill))
    .toSorted((a, b) => shareOf(b.saving, bill) - shareOf(a.saving, bill))
    .slice(0, MOST_FINDINGS)
}

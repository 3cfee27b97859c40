import { z } from 'zod'
import { InputError, messageOf } from '../../base/input-error'
import { type NumberRule, readNumber, ruleWords } from '../../base/read-number'
import { parseJson } from '../../base/json-path'
import { type Price, splitModelName } from '../../scenario/model'
import { ModelChoice, Tariff } from '../../scenario/model-schema'

type Range = NumberRule & { initial: number }
const number = (initial: number, min: number, max: number, unit?: Range['unit']): Range => ({ initial, min, max, unit })
const whole = (initial: number, min: number, max: number): Range => ({ initial, min, max, whole: true })

export const CALCULATOR_RANGES = {
  /** Tokens in the whole observation, in one slice, and in the rest of each call's context. */
  observation: whole(12_000, 1, 10_000_000),
  sliced: whole(400, 1, 10_000_000),
  base: whole(0, 0, 10_000_000),
  /** The model calls that carry the observation. */
  sends: whole(4, 1, 100_000),
  attempts: whole(1, 1, 1000),
  /** Slices fetched after the first, each at the cost of one more model call. */
  extraSlices: whole(0, 0, 10_000),
  /** US dollars per million input tokens. `model` replaces it. */
  price: number(3, 0, 100_000, 'usd'),
  /** Input tokens a second. */
  throughput: number(20_000, 1, 1e9, 'count'),
  /** The chance that an attempt fails, and how often it may then be repeated. */
  failureRate: number(0, 0, 1, 'share'),
  retries: whole(2, 0, 100),
  people: whole(1000, 0, 1e10),
  /** Per person and day. */
  turns: number(20, 0, 100_000),
  toolShare: number(0.25, 0, 1, 'share'),
  /** Tool calls in a turn that uses tools. */
  callsEach: number(2, 0, 10_000),
}
export type CalculatorNumber = keyof typeof CALCULATOR_RANGES

function inRange(key: CalculatorNumber) {
  const range = CALCULATOR_RANGES[key]
  const error = ruleWords(range)
  const bounded = z.number({ error }).min(range.min).max(range.max)
  const read = (given: unknown, context: z.RefinementCtx) => {
    if (typeof given !== 'string') return given
    const reading = readNumber(given, range)
    if (reading.value === undefined) context.addIssue({ code: 'custom', message: error, params: reading })
    return reading.value
  }
  return z.preprocess(read, range.whole ? bounded.int() : bounded).default(range.initial)
}

const isModelName = (name: string) => ModelChoice.safeParse(splitModelName(name)).success

/** A price as a link carries it. */
export const ratesText = (price: Price): string => JSON.stringify(Tariff.strip().parse(price))
export const readRates = (text: string): Tariff | undefined => Tariff.safeParse(parseJson(text)).data

/** Every value may also be text, as it is in a URL and on the command line. */
export const CalculatorInput = z.object({
  observation: inRange('observation'),
  sliced: inRange('sliced'),
  base: inRange('base'),
  sends: inRange('sends'),
  attempts: inRange('attempts'),
  extraSlices: inRange('extraSlices'),
  price: inRange('price'),
  throughput: inRange('throughput'),
  failureRate: inRange('failureRate'),
  retries: inRange('retries'),
  people: inRange('people'),
  turns: inRange('turns'),
  toolShare: inRange('toolShare'),
  callsEach: inRange('callsEach'),
  model: z.string().refine(isModelName, 'PROVIDER:ID, such as anthropic:claude-sonnet-4-6').optional(),
  /** The price that `model` had where the link was made. It replaces the one that the model has here. */
  rates: z.string().refine(readRates, 'prices as JSON, such as {"input":3,"output":15}').optional(),
  cached: z.union([z.boolean(), z.stringbool()], { error: 'true or false' }).default(false),
})
export type CalculatorInput = z.infer<typeof CalculatorInput>

/** `nameOf` turns a key into what the person typed, such as a flag. */
export function readCalculatorInput(given: Record<string, unknown>, nameOf = (key: string) => key): CalculatorInput {
  const { data, error } = CalculatorInput.safeParse(given)
  if (data) return data
  const [issue] = error.issues
  const key = String(issue?.path[0])
  const cause = issue?.code === 'custom' && issue.params?.cause ? ` ${issue.params.cause}` : ''
  throw new InputError(`${nameOf(key)} takes ${issue?.message}, not ${JSON.stringify(given[key])}.${cause}`)
}

/** A URL's query for an input, without the values that are the default. */
export function calculatorQuery(input: Partial<CalculatorInput>): string {
  const defaults: Record<string, unknown> = CalculatorInput.parse({})
  const changed = Object.entries(input).filter(([key, value]) => value !== undefined && value !== defaults[key])
  return new URLSearchParams(changed.map(([key, value]) => [key, String(value)])).toString()
}

/** Reads a URL's query. A bad value falls back to its default and is named, so the others are not lost. */
export function readCalculatorQuery(query: string): { input: CalculatorInput; problems: string[] } {
  const problems: string[] = []
  const good = [...new URLSearchParams(query)].filter(([key, value]) => {
    try {
      return readCalculatorInput({ [key]: value })
    } catch (error) {
      problems.push(messageOf(error))
      return false
    }
  })
  return { input: readCalculatorInput(Object.fromEntries(good)), problems }
}

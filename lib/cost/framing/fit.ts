import { z } from 'zod'
import { JsonObject } from '../../base/content-schema'
import { groupBy, sumOf } from '../../base/sum'
import { type Family, familyOf, hiddenPromptOf, type Named } from './family'
import { type Framing, PLAIN, type Prompt, promptTokens } from './prompt'
import { readRequest } from './read-request'

export interface BilledRequest {
  model: Named
  prompt: Prompt
  inputTokens: number
  /** Samples from one folder are similar, so they are held out together. */
  folder: string
}

/** How far each term may plausibly stray from `PLAIN`. It settles the terms that the samples say little about. */
const LEEWAY: Framing = {
  request: 5,
  text: 0.1,
  system: 5,
  message: 5,
  toolPart: 20,
  tools: 100,
  forced: 50,
  tool: 20,
  toolSyntax: 1,
  toolField: 5,
  thinking: 30,
  format: 100,
  formatJson: 1,
}

const isTerm = (name: string): name is keyof Framing => name in PLAIN
const TERMS = Object.keys(PLAIN).filter(isTerm)
const NONE = { ...PLAIN, ...Object.fromEntries(TERMS.map((term) => [term, 0])) }
const ROUNDS = 400

const estimate = ({ model, prompt }: BilledRequest, framing: Framing) =>
  promptTokens(prompt, framing) + promptTokens(prompt, { ...NONE, ...hiddenPromptOf(model) })

/** Least absolute relative error with no negative term, by coordinate descent on reweighted squares. */
function fitFamily(family: Family, samples: readonly BilledRequest[]): Framing {
  // OpenAI and Anthropic write an answer's schema into the prompt.
  const prior = { ...PLAIN, formatJson: /gpt|claude/.test(family) ? 1 : 0 }
  const framing = { ...prior }
  const rows = samples.map((sample) => ({ sample, error: estimate(sample, prior) / sample.inputTokens - 1, weight: 1 }))
  const columns = TERMS.map((term) => ({
    term,
    cells: rows.map((row) => ({
      row,
      x: promptTokens(row.sample.prompt, { ...NONE, [term]: 1 }) / row.sample.inputTokens,
    })),
  }))
  for (let round = 0; round < ROUNDS; round++) {
    // The floor under the residuals is lowered gradually, since coordinate descent stalls where an absolute error is not smooth.
    for (const row of rows) row.weight = 1 / Math.max(Math.abs(row.error), 0.2 * 0.99 ** round)
    for (const { term, cells } of columns) {
      const pull = 0.01 / LEEWAY[term] ** 2
      const slope = sumOf(cells, ({ row, x }) => row.weight * x * row.error) + pull * (framing[term] - prior[term])
      const curvature = sumOf(cells, ({ row, x }) => row.weight * x * x) + pull
      const step = Math.max(-framing[term], -slope / curvature)
      framing[term] += step
      for (const { row, x } of cells) row.error += step * x
    }
  }
  for (const term of TERMS) framing[term] = Number(framing[term].toFixed(2))
  return framing
}

const byFamily = (samples: readonly BilledRequest[]) => [...groupBy(samples, ({ model }) => familyOf(model))]

export const fitFramings = (samples: readonly BilledRequest[]): Record<string, Framing> =>
  Object.fromEntries(byFamily(samples).map(([family, members]) => [family, fitFamily(family, members)]))

/** Relative errors, each from a fit that saw nothing of that sample's folder. */
export function heldOutErrors(samples: readonly BilledRequest[]): { median: number; p90: number } {
  const errors = byFamily(samples).flatMap(([family, members]) =>
    [...groupBy(members, ({ folder }) => folder)].flatMap(([folder, held]) => {
      const framing = fitFamily(
        family,
        members.filter((sample) => sample.folder !== folder),
      )
      return held.map((sample) => Math.abs(Math.round(estimate(sample, framing)) / sample.inputTokens - 1))
    }),
  )
  errors.sort((a, b) => a - b)
  const quantile = (share: number) => errors[Math.ceil((errors.length - 1) * share)] ?? NaN
  return { median: quantile(0.5), p90: quantile(0.9) }
}

const Row = z.object({ model: z.string(), request: JsonObject, inputTokens: z.int().positive(), source: z.string() })

/** Reads JSON Lines of requests with the input tokens they were billed. */
export const readSamples = (text: string): BilledRequest[] =>
  text
    .trim()
    .split('\n')
    .map((line) => {
      const { model, request, inputTokens, source } = Row.parse(JSON.parse(line))
      return { ...readRequest(model, request), inputTokens, folder: source.slice(0, source.lastIndexOf('/')) }
    })

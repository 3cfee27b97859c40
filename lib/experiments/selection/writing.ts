import { z } from 'zod'
import { preview } from '../../base/format'
import { InputError } from '../../base/input-error'
import { parseJson } from '../../base/json-path'
import { shuffled } from '../random'
import { settle } from '../attempt'
import { callsLabel, type Case, expectedLabel, type Wording } from './case'
import { plainPrompt } from './equal-cases'
import { itemAt, knownAs, type Rewrite, type Selection, type SelectionExperiment, type TriedTool } from './selection'

const MOST_FAILURES_SHOWN = 40

const catalogText = (tools: Wording[]) =>
  tools.map(({ name, description, parameters }) => JSON.stringify({ name, description, parameters })).join('\n')

/** The entries of the JSON list in a reply that fit `entry`. Models put words and fences around it. */
function listIn<Entry>(reply: string, entry: z.ZodType<Entry>): Entry[] {
  const list = parseJson(reply.slice(reply.search(/\[\s*\{/), reply.lastIndexOf(']') + 1))
  return Array.isArray(list) ? list.flatMap((item) => entry.safeParse(item).data ?? []) : []
}

const unusable = (what: string, reply: string) =>
  new InputError(
    `The model wrote no usable ${what}. Try again, or choose a stronger model. It said: ${preview(reply, 200)}`,
  )

export const casesPrompt = (tools: Wording[], count: number): string => `An assistant has these tools:
${catalogText(tools)}

Write ${count} different messages that a user might send it, each with the one tool that it should call first.
Cover as many tools as you can, above all those that are easily confused. Write as users do: never name a tool or repeat its description, and give every detail that its required arguments need.
For about one message in six no tool should be called: give those the tool "".
Reply with only a JSON list: [{"prompt": "...", "tool": "..."}]`

export function writtenCases(reply: string, tools: Wording[], count: number): Case[] {
  const names = new Set(['', ...tools.map(({ name }) => name)])
  const entries = listIn(reply, z.object({ prompt: z.string().trim().min(1), tool: z.string().nullable() }))
    .map(({ prompt, tool }): Case => ({ prompt, tool: tool ?? '', source: 'model' }))
    .filter(({ tool }) => names.has(tool))
  if (entries.length === 0) throw unusable('cases', reply)
  return [...new Map(entries.map((entry) => [entry.prompt, entry])).values()].slice(0, count)
}

/**
 * Halves the cases of each expected tool by the seed, and never by how they did. Cases with one prompt stay together,
 * and those with tools of their own are left out, since no rewrite reaches them.
 */
export function splitCases({ cases, seed }: Selection): { shown: number[]; held: number[] } {
  const usable = cases.flatMap((given, place) =>
    given.catalog ? [] : { prompt: plainPrompt(given.prompt), place, label: expectedLabel(given) },
  )
  const sorted = shuffled(usable, seed).toSorted((a, b) => Number(a.label > b.label) - Number(a.label < b.label))
  const prompts = [...new Set(sorted.map(({ prompt }) => prompt))]
  const held = new Set(prompts.filter((_, index) => index % 2 === 0))
  const side = (isHeld: boolean) => usable.filter(({ prompt }) => held.has(prompt) === isHeld).map(({ place }) => place)
  return { shown: side(false), held: side(true) }
}

export function rewritePrompt({ spec, trials }: SelectionExperiment, variant: number, tools: TriedTool[]): string {
  const shown = new Set(splitCases(spec).shown)
  const failures = settle(trials)
    .answered.filter(
      (attempt) => attempt.variant === variant && shown.has(attempt.case) && attempt.result.outcome !== 'pass',
    )
    .map(({ case: place, result: { calls, outcome, why, search } }) => {
      const given = itemAt(spec.cases, place)
      const problem = outcome === 'bad-arguments' ? why : undefined
      return JSON.stringify({
        message: given.prompt,
        expected: expectedLabel(given),
        chosen: callsLabel(calls),
        problem,
        notFoundByKeywords: search?.found === false ? search.queries.map(({ query }) => query) : undefined,
      })
    })
  if (failures.length === 0)
    throw new InputError(
      'None of the cases that the model may see has failed, so it has nothing to learn from. Add harder cases.',
    )
  const renamed = tools
    .filter((tool) => knownAs(tool) !== tool.name)
    .map((tool) => `${knownAs(tool)} is now ${tool.name}.`)
  return `An assistant has these tools:
${catalogText(tools)}

It chose wrongly for these messages. ${renamed.join(' ')}
${[...new Set(failures)].slice(0, MOST_FAILURES_SHOWN).join('\n')}

Rewrite the descriptions of the tools involved so that it chooses rightly, also for other messages of the same kind.
Say what each tool does, when to use it and when to use another. Claim nothing that the tool may not do, do not quote the messages, and be brief.
Reply with only a JSON list: [{"name": "...", "description": "..."}]`
}

export function writtenChanges(reply: string, tools: TriedTool[]): Rewrite['changes'] {
  const entries = listIn(reply, z.object({ name: z.string(), description: z.string().trim().min(1) }))
  const changes = tools.flatMap(({ name, source, description: before }) => {
    const after = entries.find((entry) => entry.name === name)?.description ?? before
    return after === before ? [] : { name, source, before, after }
  })
  if (changes.length === 0) throw unusable('descriptions', reply)
  return changes
}

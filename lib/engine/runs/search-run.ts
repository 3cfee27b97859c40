import { literal } from '../../base/pattern'
import { passagesOf, readable } from '../../trace/listing/passages'
import { folded, patternsOf, termsOf } from '../../trace/listing/search-words'
import type { Hit, Found } from '../answer-schemas'
import type { Engine } from '../engine'
import { loadRun, unlessGone } from './runs'
import { pause } from '../../base/pause'

const MOST_HITS = 200
const CHARS_AROUND = { before: 36, match: 200, after: 110 }
/** A longer run is searched when it is opened, so that it does not keep the rest of a list waiting. */
const MOST_EVENTS_IN_LIST = 5000

function snippetOf(text: string, { index, 0: { length } }: RegExpExecArray): Hit['snippet'] {
  const start = Math.max(0, index - CHARS_AROUND.before)
  const end = index + Math.min(length, CHARS_AROUND.match)
  const piece = (from: number, to: number) =>
    text
      .slice(from, to)
      .replace(/\p{Surrogate}/gu, '')
      .replace(/\s+/g, ' ')
  return {
    before: (start > 0 ? '…' : '') + piece(start, index),
    match: piece(index, end),
    after: piece(end, end + CHARS_AROUND.after) + (end + CHARS_AROUND.after < text.length ? '…' : ''),
  }
}

function patternsFor(query: string) {
  const patterns = termsOf(query).map(patternsOf)
  if (patterns.length > 0 || !query.trim()) return patterns
  const punctuation = new RegExp(literal(query.trim()))
  return [{ anywhere: punctuation, whole: punctuation }]
}

/** Searches every text of a stored run to its end, also inside words. */
export async function searchRun(engine: Engine, id: string, query: string): Promise<Found> {
  const patterns = patternsFor(query)
  const found: { hit: Hit; score: number; complete: boolean }[] = []
  for (const { text: raw, ...place } of passagesOf(await loadRun(engine, id))) {
    await pause()
    const text = readable(raw)
    const plain = folded(text)
    const matches = patterns.flatMap(({ anywhere, whole }) => {
      const part = anywhere.exec(plain)
      const word = part && whole.exec(plain)
      return part ? [{ match: word ?? part, score: word ? 2 : 1 }] : []
    })
    if (!matches[0]) continue
    const hit = { ...place, snippet: snippetOf(text, matches[0].match) }
    // The list's search reads what the model saw, so that is where its hits land.
    const score = matches.reduce((sum, match) => sum + match.score, place.kind === 'result' ? -0.5 : 0)
    found.push({ hit, score, complete: matches.length === patterns.length })
  }
  found.sort((a, b) => Number.parseInt(a.hit.step) - Number.parseInt(b.hit.step))
  const steps = new Set<string>()
  const hits = found.filter(({ hit, complete }) => complete && !steps.has(hit.step) && steps.add(hit.step))
  return {
    hits: hits.slice(0, MOST_HITS).map(({ hit }) => hit),
    total: hits.length,
    best: found.toSorted((a, b) => b.score - a.score)[0]?.hit ?? null,
  }
}

/** Where a search of the list matched in each of some runs. */
export async function bestHits(
  engine: Engine,
  ids: string[],
  query: string,
  signal?: AbortSignal,
): Promise<(Hit & { id: string })[]> {
  const hits = []
  for (const id of ids) {
    await pause()
    const head = await engine.store.head(id)
    if (signal?.aborted || !head || head.eventCount > MOST_EVENTS_IN_LIST) continue
    const found = await searchRun(engine, id, query).catch(unlessGone)
    if (found?.best) hits.push({ ...found.best, id })
  }
  return hits
}

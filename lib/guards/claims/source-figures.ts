import { LRUCache } from 'lru-cache'
import { readFigures, readNumberWords } from './read-figures'
import type { Source, SourceFigures } from './sources'

/** From a source with more numbers than this, only those that the answer repeats are tried as operands. */
const MOST_NUMBERS = 40

function readSource(text: string): SourceFigures {
  const keys = new Set<string | number>()
  const numbers: SourceFigures['numbers'] = []
  const add = (value: number, percent: boolean) => {
    keys.add(value)
    if (numbers.length <= MOST_NUMBERS) numbers.push({ value, percent })
  }
  for (const figure of readFigures(text)) {
    if (figure.type === 'amount') add(figure.value, figure.percent)
    else for (const key of figure.keys) keys.add(key)
    // A year in a date, the digits of an id, and cells of a CSV row that only look like thousands.
    const written = text.slice(figure.start, figure.end)
    if (figure.type === 'label' ? written.length < 24 : /[^\d.]/.test(written))
      for (const part of written.match(/\d+(?:\.\d+)?/g) ?? [])
        if (figure.type === 'amount' || part.length >= 4 || /^\d{4}-/.test(written)) keys.add(Number(part))
  }
  for (const value of readNumberWords(text))
    if (value === 1) keys.add(1)
    else add(value, false)
  return { keys, numbers: numbers.length <= MOST_NUMBERS ? numbers : [] }
}

/** By text, since each live turn loads its run anew. Sizes are roughly in bytes. */
const known = new LRUCache<string, SourceFigures>({
  maxSize: 64e6,
  sizeCalculation: ({ keys }, text) => 500 + text.length + 40 * keys.size,
  memoMethod: readSource,
})

/** Each text is read once, however many answers are checked against it. */
export const figuresIn = (source: Source): SourceFigures => (source.figures ??= known.memo(source.text))

import { cutPoint } from './head'

/** Up to this many characters all pages are laid out at once. Past it they are laid out as far as they are read. */
const EXACT_UP_TO = 400_000
/** Of the budget. Aiming a little low lets most pages be counted only once. */
const AIM = 0.95
const FULL_ENOUGH = 0.75
const MOST_GUESSES = 6

/** A text divided into pages, numbered from 1, that together hold it exactly once. */
export interface Pages {
  text: string
  /** Where a page starts and ends, or undefined past the last. */
  span(page: number): [start: number, end: number] | undefined
  pageAt(offset: number): number
  /** How many there are, as far as is known on reaching `page`. */
  total(page: number): { count: number; exact: boolean }
}

/** No page is over `budget` tokens, unless it is a single character. */
export function pagesOf(text: string, budget: number, count: (text: string) => number): Pages {
  const ends = [0]
  let perToken = 4

  function endFrom(start: number): number {
    const least = start + ((text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1)
    let fits = start
    let over = text.length + 1
    for (let guess = 0; fits === start || guess < MOST_GUESSES; guess++) {
      const aim = Math.min(start + Math.floor(budget * AIM * perToken), over - 1)
      const cut = aim === text.length ? aim : start + cutPoint(text.slice(start, aim + 2), aim - start)
      const end = Math.max(cut, least)
      if (end <= fits) break
      const tokens = count(text.slice(start, end))
      perToken = (end - start) / Math.max(1, tokens)
      if (tokens > budget && end > least) over = end
      else fits = end
      if (fits === end && tokens >= budget * FULL_ENOUGH) break
    }
    return fits
  }

  function layOutWhile(wanted: (end: number) => boolean): void {
    for (let end = ends.at(-1) ?? 0; end < text.length && wanted(end);) ends.push((end = endFrom(end)))
  }

  function span(page: number): [number, number] | undefined {
    layOutWhile(() => ends.length <= page)
    const start = ends[page - 1]
    const end = ends[page]
    return start === undefined || end === undefined ? undefined : [start, end]
  }

  return {
    text,
    span,
    pageAt(offset) {
      layOutWhile((end) => end <= offset)
      return ends.findIndex((end) => end > offset)
    },
    total(page) {
      const [, end = text.length] = span(page) ?? []
      if (text.length > EXACT_UP_TO && end < text.length)
        return { count: Math.ceil((page * text.length) / end), exact: false }
      layOutWhile(() => true)
      return { count: ends.length - 1, exact: true }
    },
  }
}

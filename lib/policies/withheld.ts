import type { JsonObject } from '../base/content'
import { plural, preview } from '../base/format'
import type { View, Window } from './window'

/** What the model is told of a fetch that failed. */
export interface FetchError {
  error: 'unknown_result' | 'no_such_page'
  message: string
}

/** Answers the model's call for a page or a search. `windowOf` finds the withheld text, wherever that is kept. */
export function answerFetch(
  { result, page: asked, search }: JsonObject,
  windowOf: (handle: string) => Window | undefined,
): { handle: string; view: View } | FetchError {
  const named = typeof result === 'string' || typeof result === 'number' ? String(result) : ''
  const handle = `r${Number(/^\s*r?(\d+)\s*$/i.exec(named)?.[1])}`
  const window = windowOf(handle)
  if (!window) {
    const message = `No paged result has the handle "${preview(named, 40)}". Copy it from the note under a page, or call its tool again.`
    return { error: 'unknown_result', message }
  }

  const phrase = typeof search === 'string' ? search.trim().slice(0, 500) : ''
  // Models often fill an argument that they do not need with 0. With neither argument, the next page is meant.
  const page = typeof asked === 'number' && asked !== 0 ? asked : phrase || !window.pages.span(2) ? 1 : 2
  const view = phrase && window.pages.span(page) ? window.search(phrase, page) : window.page(page)
  if (view) return { handle, view }
  const { count } = window.pages.total(Infinity)
  const message = `Result ${handle} has ${plural(count, 'page')}. Ask for one from 1 to ${count}.`
  return { error: 'no_such_page', message }
}

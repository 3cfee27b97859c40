import type { JsonObject } from '../base/content'
import { plural, preview } from '../base/format'
import type { View, Window } from './window'

/** What the model is told of a fetch that failed. */
export interface FetchError {
  error: 'unknown_result' | 'no_such_page'
  message: string
}

const namedIn = ({ result }: JsonObject) =>
  typeof result === 'string' || typeof result === 'number' ? String(result) : ''

/** The handle that a call of `read_result` asks for, however the model spelt it. */
export const handleIn = (args: JsonObject): string => `r${Number(/^\s*r?(\d+)\s*$/i.exec(namedIn(args))?.[1])}`

/** Answers the model's call for a page or a search. `windowOf` finds the withheld text, wherever that is kept. */
export function answerFetch(
  args: JsonObject,
  windowOf: (handle: string) => Window | undefined,
): { handle: string; view: View } | FetchError {
  const { page: asked, search } = args
  const handle = handleIn(args)
  const window = windowOf(handle)
  if (!window) {
    const message = `No paged result has the handle "${preview(namedIn(args), 40)}". Copy it from the note under a page, or call its tool again.`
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

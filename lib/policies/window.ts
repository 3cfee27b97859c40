import { formatCount, plural, preview } from '../base/format'
import { fenceIn } from './fence'
import { type Pages, pagesOf } from './pages'
import { type Excerpt, MOST_MATCHES, searchText } from './search-text'

/** How the model asks for more: the added tool's name, and the handle of this result. */
export interface Reader {
  tool: string
  handle: string
}

/** Text from the result, and our own words on it. */
export interface View {
  body: string
  note: string
}

export interface Window {
  page(page: number): View | undefined
  search(phrase: string, fromPage: number): View
  pages: Pages
  handle: string
}

const MOST_EXCERPTS = 20

const callWith = ({ tool, handle }: Reader, args: object) =>
  `${tool} with ${JSON.stringify({ result: handle, ...args })}`

function pageNote(reader: Reader, page: number, { count, exact }: ReturnType<Pages['total']>): string {
  const place = `Page ${page} of ${exact ? '' : 'about '}${count}`
  if (exact && page === count) return `[${place}. This is the end of result ${reader.handle}.]`
  const search = `To find something in all pages, call ${callWith(reader, { search: 'WORDS' })}`
  return `[${place}. ${search}. For the next page, call ${callWith(reader, { page: page + 1 })}.]`
}

/** The number of pages that the note under a first page gives. Undefined for a result that was shown whole. */
export function pageCountIn(view: string): number | undefined {
  const count = /\[Page 1 of (?:about )?(\d+)\. [^\n]*$/.exec(view)?.[1]
  return count === undefined ? undefined : Number(count)
}

/** The handle in the note under a first page. */
export function handleIn(view: string): string | undefined {
  return /^\[Page 1 of .*?(?:"result":"|end of result )(r\d+)/.exec(view.slice(view.lastIndexOf('\n') + 1))?.[1]
}

/**
 * The `window` observation policy. A view fits in `limit` tokens with its note and whatever `wrap` puts around its
 * body, except that the body always gets half of the limit. Where the result has a fence of its own, so has every body.
 */
export function windowOn(
  result: string,
  limit: number,
  reader: Reader,
  count: (text: string) => number,
  wrap: (body: string) => string,
): Window {
  const { inner: text, around: fenced } = fenceIn(result)
  const around = count(wrap(fenced('')))
  const longestNote = count(`\n${pageNote(reader, 999_999, { count: 999_999, exact: false })}`)
  const budget = Math.max(limit - longestNote - around, Math.ceil(limit / 2))
  const sizeOf = (body: string) => count(wrap(fenced(body))) - around
  const pages = pagesOf(text, budget, sizeOf)

  function fitting(excerpts: Excerpt[]): { shown: Excerpt[]; body: string } {
    const shown: Excerpt[] = []
    let body = ''
    for (const excerpt of excerpts) {
      if (shown.some(({ start, end }) => start <= excerpt.at && excerpt.at < end)) continue
      const add = (start: number, end: number) =>
        `${body}(page ${pages.pageAt(excerpt.at)})\n${text.slice(start, end).replace(/\p{Cs}/gu, '')}\n`
      let { start, end } = excerpt
      // The first excerpt narrows towards its match until it fits.
      while (shown.length === 0 && end - start > 8 && sizeOf(add(start, end)) > budget)
        [start, end] = [Math.ceil((start + excerpt.at) / 2), Math.floor((3 * end + excerpt.at) / 4)]
      if (shown.length > 0 && sizeOf(add(start, end)) > budget) break
      body = add(start, end)
      if (shown.push({ ...excerpt, start, end }) === MOST_EXCERPTS) break
    }
    return { shown, body }
  }

  return {
    pages,
    handle: reader.handle,
    page(page) {
      const span = pages.span(page)
      return span && { body: fenced(text.slice(...span)), note: pageNote(reader, page, pages.total(page)) }
    },
    search(phrase, fromPage) {
      const { excerpts, exact } = searchText(text, phrase, pages.span(fromPage)?.[0])
      const where = fromPage > 1 ? ` from page ${fromPage} on` : ''
      const [first] = excerpts
      if (!first)
        return { body: '', note: `[No match for ${JSON.stringify(preview(phrase))}${where}. Search for other words.]` }

      const { shown, body } = fitting(excerpts)
      const missed = excerpts.filter(({ at }) => !shown.some(({ start, end }) => start <= at && at < end))
      const all = `${plural(excerpts.length, 'match', 'matches')}${excerpts.length === MOST_MATCHES ? ' or more' : ''}${where}`
      const rest = missed[0] ? `; ${formatCount(missed.length)} not shown, from page ${pages.pageAt(missed[0].at)}` : ''
      const found = exact ? `${all}${rest}` : 'No exact match; these hold some of the words'
      return {
        body: fenced(body),
        note: `[${found}. For a whole page, call ${callWith(reader, { page: pages.pageAt(first.at) })}.]`,
      }
    },
  }
}

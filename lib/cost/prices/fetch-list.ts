import { buffer } from 'node:stream/consumers'
import { plural } from '../../base/format'
import { InputError, messageOf } from '../../base/input-error'
import { utcDayOf } from '../../base/utc-day'
import { sendRequest } from '../../net/send-request'
import type { PriceList } from './price-list'
import { readPublished } from './read-published'

/** Where genai-prices publishes its data. */
const PUBLISHED_AT = 'https://genai-prices.pydantic.dev/v1/prices'
const MOST_MEGABYTES = 20
const TIMEOUT_MS = 30_000

/** The published list. It is dated by the server, or else today. */
export async function fetchList(): Promise<PriceList> {
  const address = process.env.TURNSCOPE_PRICES_URL || PUBLISHED_AT
  const url = URL.canParse(address) ? new URL(address) : undefined
  if (!url) throw new InputError('TURNSCOPE_PRICES_URL is not an address. Change or unset it.')
  try {
    const outgoing = { headers: new Headers(), signal: AbortSignal.timeout(TIMEOUT_MS) }
    const response = await sendRequest(url, outgoing, MOST_MEGABYTES)
    const text = new TextDecoder().decode(await buffer(response.body))
    if (response.status !== 200) throw new Error(`It answered ${response.status}.`)
    const modified = Date.parse(response.headers['last-modified'] ?? '')
    return readPublished(text, utcDayOf(Math.min(modified || Infinity, Date.now())))
  } catch (error) {
    const cause = messageOf(error).replace(/\.?$/, '.')
    throw new InputError(
      `No price list came from ${url.host}: ${cause} Prices are unchanged. Try again, or set your own.`,
    )
  }
}

const modelsIn = ({ vendors }: PriceList) =>
  new Set(vendors.flatMap((vendor) => vendor.models.map(({ id }) => `${vendor.id} ${id}`)))

/** The day of the latest change of price that had come by `day`. */
function lastChange({ vendors }: PriceList, day: string): string {
  const days = vendors.flatMap(({ models }) => models.flatMap(({ prices }) => prices.map(({ from = '' }) => from)))
  return days.reduce((last, from) => (from > last && from <= day ? from : last), '')
}

/** Why `list` must not replace `held`, if so. A mirror may serve an old copy under today's date, so its contents are compared too. */
export function whyStaler(list: PriceList, held: PriceList): string | undefined {
  if (list.date < held.date) return `The published list is from ${list.date}, and yours from ${held.date}.`
  const has = modelsIn(list)
  const had = modelsIn(held)
  const lost = [...had].filter((name) => !has.has(name)).length
  // The list keeps retired models for the sake of old calls, so it only grows, but for the odd correction.
  if (has.size < had.size * 0.99 || (lost > 0 && has.size + lost === had.size))
    return `The published list lacks ${plural(lost, 'model')} that yours has, so it is older or incomplete.`
  const change = lastChange(held, held.date)
  if (lastChange(list, list.date) < change)
    return `The published list lacks the price changes of ${change}, so it is older.`
  return undefined
}

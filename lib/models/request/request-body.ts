import { randomUUID } from 'node:crypto'

/** A shorter text is written again sooner than it is swapped. */
const SHORTEST_KEPT = 500

export interface RequestBody {
  /** What to hand the provider's package in place of a text that it only passes on. */
  standIn: (text: string) => string
  /** The package's JSON with the texts put back. */
  bytesOf: (json: string) => Buffer<ArrayBuffer>
}

/** One character for each byte of UTF-8. */
const encoded = (text: string): string => Buffer.from(text).toString('latin1')

/** Every request repeats all the results so far. This escapes and encodes each of them once, and not once a request. */
export function newRequestBody(): RequestBody {
  // It never leaves the process, so no text from outside can hold it.
  const mark = randomUUID()
  const standIns = new RegExp(`"${mark}(\\d+)"`, 'g')
  const texts: string[] = []
  return {
    standIn: (text) => (text.length < SHORTEST_KEPT ? text : mark + (texts.push(encoded(JSON.stringify(text))) - 1)),
    bytesOf: (json) =>
      Buffer.from(
        encoded(json).replace(standIns, (_, index: string) => texts[Number(index)] ?? ''),
        'latin1',
      ),
  }
}

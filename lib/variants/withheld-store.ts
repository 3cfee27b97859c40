import { LRUCache } from 'lru-cache'
import type { JsonObject } from '../base/content'
import type { Window } from '../policies/window'
import { fetchWithheld, type Observation } from './apply-variant'

/** Past this, the text that was used longest ago is forgotten. */
const MOST_CHARACTERS = 100e6

/** Keeps withheld text in memory, for a place that sees each result only once. */
export function newWithheldStore() {
  const windows = new LRUCache<string, Window>({
    maxSize: MOST_CHARACTERS,
    sizeCalculation: ({ pages }) => Math.min(pages.text.length, MOST_CHARACTERS),
  })
  return {
    /** Gives the text to show. */
    keep({ text, withheld }: Observation): string {
      if (withheld) windows.set(withheld.handle, withheld.window)
      return text
    },
    fetch: (args: JsonObject) => fetchWithheld(args, (handle) => windows.get(handle)),
  }
}

import { footprintOf } from '../support/footprint'
import { atMost, type Row } from '../support/table'

export async function* size(): AsyncGenerator<Row> {
  const fifth = await footprintOf(100)
  const whole = await footprintOf(500)
  for (const [key, name] of [
    ['stored', 'On disk, search index included'],
    ['streamed', 'Streamed to the browser'],
  ] as const) {
    yield atMost(`${name}, 500 × 2 kB`, whole[key] / 1e6, 3, 'MB')
    yield atMost(`${name}, 500 iterations to 100`, whole[key] / fifth[key], 5.25, '×')
  }
}

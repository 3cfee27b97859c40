import { compress } from '../sql/compress'
import type { Dialect } from '../sql/database'
import { searchIndex } from './search-index'

const jsonValue = (column: string, path: string) => `(${column} ->> '$.${path}')`

/** In characters. Compressing a shorter one saves less than it costs. */
const LONG_EVENT = 1000

export const SQLITE: Dialect = {
  search: searchIndex,
  eventBody: (line) => (line.length < LONG_EVENT ? line : compress([line])),
  jsonText: jsonValue,
  jsonNumber: jsonValue,
  givenTexts: 'json_each(?) AS given',
  jsonRows: (values) => `json_group_array(json_array(${values}))`,
}

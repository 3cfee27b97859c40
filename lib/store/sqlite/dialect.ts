import type { Dialect } from '../sql/database'
import { searchIndex } from './search-index'

const jsonValue = (column: string, path: string) => `(${column} ->> '$.${path}')`

export const SQLITE: Dialect = {
  search: searchIndex,
  eventBody: (line) => line,
  jsonText: jsonValue,
  jsonNumber: jsonValue,
  givenTexts: 'json_each(?) AS given',
  jsonRows: (values) => `json_group_array(json_array(${values}))`,
}

import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { linesOf } from '../sql/compress'
import { connect } from './connect'

export const filesAsText = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'))
    .join('')

/** The compressed rows of a data folder's database. */
export function blocksIn(folder) {
  const connection = connect(join(folder, 'turnscope.db'))
  const rows = connection.all(
    `SELECT body FROM events WHERE typeof(body) = 'blob' UNION ALL SELECT body FROM conversation_blocks`,
  )
  connection.close()
  return rows.map(({ body }) => Buffer.from(body))
}

/** All that a data folder holds, with what is compressed also unpacked. */
export const storedText = (folder) => filesAsText(folder) + blocksIn(folder).flatMap(linesOf).join('\n')

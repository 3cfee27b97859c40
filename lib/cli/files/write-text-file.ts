import { writeFile } from 'node:fs/promises'
import { fileError } from '../../base/file-error'

/** With `isNew`, a file that is there already is refused. */
export const writeTextFile = (
  path: string,
  text: Iterable<string> | AsyncIterable<string>,
  { isNew = false } = {},
): Promise<void> =>
  writeFile(path, text, { flag: isNew ? 'wx' : 'w' }).catch((error: unknown) => {
    throw fileError('write', path, error)
  })

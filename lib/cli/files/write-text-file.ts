import { writeFile } from 'node:fs/promises'
import { InputError, messageOf } from '../../base/input-error'

export const cannotWrite = (path: string, error: unknown): InputError =>
  new InputError(`Cannot write ${path}: ${messageOf(error)}`)

/** With `isNew`, a file that is there already is refused. */
export const writeTextFile = (
  path: string,
  text: Iterable<string> | AsyncIterable<string>,
  { isNew = false } = {},
): Promise<void> =>
  writeFile(path, text, { flag: isNew ? 'wx' : 'w' }).catch((error: unknown) => {
    throw cannotWrite(path, error)
  })

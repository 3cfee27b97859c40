import { readFile, stat } from 'node:fs/promises'
import { InputError, messageOf } from '../../base/input-error'

const MAX_MEGABYTES = 200

const CAUSES: Partial<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'you may not read it',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
}

/** A UTF-8 file's text, without its byte-order mark. */
export async function readTextFile(path: string): Promise<string> {
  try {
    if ((await stat(path)).size > MAX_MEGABYTES * 1e6) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`)
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path))
  } catch (error) {
    const code = error instanceof Error && 'code' in error ? String(error.code) : ''
    throw new InputError(`Cannot read ${path}: ${CAUSES[code] ?? messageOf(error)}.`)
  }
}

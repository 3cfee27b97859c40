import { readFile, stat } from 'node:fs/promises'
import { fileError } from '../../base/file-error'

const MAX_MEGABYTES = 200

/** A UTF-8 file's text, without its byte-order mark. */
export async function readTextFile(path: string): Promise<string> {
  try {
    if ((await stat(path)).size > MAX_MEGABYTES * 1e6) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`)
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path))
  } catch (error) {
    throw fileError('read', path, error)
  }
}

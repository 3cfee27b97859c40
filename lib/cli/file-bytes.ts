import { createReadStream } from 'node:fs'
import { InputError, messageOf } from '../text/input-error'

export async function* fileBytes(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* createReadStream(path, { highWaterMark: 1 << 20 })
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}`)
  }
}

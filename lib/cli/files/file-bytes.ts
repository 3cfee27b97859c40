import { createReadStream, existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { CLINE_FILES } from '../../import/formats/cline/files'
import { InputError, messageOf } from '../../base/input-error'

/** The file that is read after this one, as a part of it. */
export function companionOf(path: string): string | undefined {
  const companion = join(dirname(path), CLINE_FILES.usage)
  return basename(path) === CLINE_FILES.history && existsSync(companion) ? companion : undefined
}

export async function* fileBytes(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* createReadStream(path, { highWaterMark: 1 << 20 })
    const companion = companionOf(path)
    if (!companion) return
    yield Buffer.from('\n')
    yield* createReadStream(companion)
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}`)
  }
}

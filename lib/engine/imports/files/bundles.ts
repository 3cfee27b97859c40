import { closeSync, createReadStream, existsSync, openSync, readSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { plural } from '../../../base/format'
import { fileError } from '../../../base/file-error'
import { CLINE_FILES } from '../../../import/formats/cline/files'
import { bundlesOf } from '../../../import/sessions/bundle'

export interface FoundFile {
  path: string
  size: number
  modifiedAt: number
  /** Changes whenever the file does. A pipe has none. */
  stamp?: string
  /** It was named, not come upon in a folder or beside another. */
  isNamed: boolean
}

/** A trace file, followed by the side files of its session. */
export type Bundle = [FoundFile, ...FoundFile[]]

/** The file that is read after this one, as a part of it. */
export function companionOf(path: string): string | undefined {
  if (basename(path) !== CLINE_FILES.history) return undefined
  const companion = join(dirname(path), CLINE_FILES.usage)
  return existsSync(/* turbopackIgnore: true */ companion) ? companion : undefined
}

export async function* fileBytes(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* createReadStream(path, { highWaterMark: 1 << 20 })
    const companion = companionOf(path)
    if (!companion) return
    yield Buffer.from('\n')
    yield* createReadStream(/* turbopackIgnore: true */ companion)
  } catch (error) {
    throw fileError('read', path, error)
  }
}

export function readRange(path: string, start: number, end: number): Buffer {
  const file = openSync(path, 'r')
  const bytes = Buffer.allocUnsafe(end - start)
  try {
    return bytes.subarray(0, readSync(file, bytes, { position: start }))
  } finally {
    closeSync(file)
  }
}

/** Groups files by session. One that is not `isGiven` is taken only where it belongs to one that is. */
export async function bundleFiles(files: FoundFile[], isGiven = (_file: FoundFile) => true): Promise<Bundle[]> {
  const candidates = files.map((file) => ({
    file,
    path: resolve(file.path),
    size: file.size,
    // A pipe has no size, and can be read only once.
    head: async (bytes: number) => (file.size ? readRange(file.path, 0, Math.min(bytes, file.size)) : new Uint8Array()),
  }))
  const bundles = await bundlesOf(candidates, ({ file }) => isGiven(file))
  return bundles.map(([{ file }, ...sides]) => [file, ...sides.map((side) => side.file)])
}

/** A bundle's files end to end. */
export function openBundle(bundle: Bundle) {
  const [{ path }, ...sides] = bundle
  async function* bytes() {
    yield* fileBytes(path)
    for (const side of sides) {
      yield Buffer.from('\n')
      yield* fileBytes(side.path)
    }
  }
  return {
    name: sides.length > 0 ? `${path} and ${plural(sides.length, 'side file')}` : path,
    size: bundle.reduce((sum, { size }) => sum + size, sides.length),
    bytes: bytes(),
  }
}

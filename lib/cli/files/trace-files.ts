import { createReadStream, existsSync, readdirSync, statSync } from 'node:fs'
import { basename, dirname, join, normalize, resolve } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { bundlesOf, isClaudeSide, isRollout } from '../../import/sessions/bundle'
import { plural } from '../../base/format'
import { InputError, messageOf } from '../../base/input-error'
import { CLINE_FILES } from '../../import/formats/cline/files'

interface Found {
  path: string
  size: number
  /** It was named, not come upon in a folder or beside another. */
  named: boolean
}

/** A trace file, followed by the side files of its session. */
export type Bundle = [Found, ...Found[]]

/** Codex keeps its rollouts in a folder for each day. */
const DAY_FOLDER = /[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/

/** The file that is read after this one, as a part of it. */
function companionOf(path: string): string | undefined {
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

/** Links inside a folder are not followed. */
function filesAt(path: string, named = true, isWanted = (_name: string, _isFolder: boolean) => true): Found[] {
  try {
    const stats = statSync(path)
    if (!stats.isDirectory()) return [{ path, size: stats.size, named }]
    return readdirSync(path, { withFileTypes: true })
      .filter((entry) => entry.isFile() || (entry.isDirectory() && !['.git', 'node_modules'].includes(entry.name)))
      .filter((entry) => isWanted(entry.name, entry.isDirectory()))
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap(({ name }) => filesAt(join(path, name), false, isWanted))
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`Cannot read ${path}: ${messageOf(error)}`)
  }
}

/** The folders that may hold a session's side files, each with whether its subfolders may too. */
function sideFoldersOf(path: string): [string, boolean][] {
  const folder = dirname(path)
  if (isRollout(path)) return DAY_FOLDER.test(resolve(folder)) ? [[join(folder, '../../..'), true]] : [[folder, false]]
  if (!path.endsWith('.jsonl') || isClaudeSide(path)) return []
  return [
    [join(folder, basename(path, '.jsonl'), 'subagents'), true],
    [folder, false],
  ]
}

/** A folder that cannot be listed must not keep a named file from being read. */
function sideFilesIn(folder: string, isDeep: boolean): Found[] {
  try {
    const isWanted = (name: string, isFolder: boolean) => (isFolder ? isDeep : isClaudeSide(name) || isRollout(name))
    return existsSync(folder) ? filesAt(folder, false, isWanted) : []
  } catch {
    return []
  }
}

/** The files at these paths, and the side files that lie beside a named session, grouped by session. */
export async function bundlesAt(paths: string[]): Promise<Bundle[]> {
  const all = paths.flatMap((path) => filesAt(path))
  const companions = new Set(all.map(({ path }) => companionOf(path)))
  const given = all.filter(({ path }) => !companions.has(normalize(path)))
  const known = new Set(given.map(({ path }) => resolve(path)))
  const folders = new Map(given.flatMap(({ path, named }) => (named ? sideFoldersOf(path) : [])))
  const beside = [...folders].flatMap((each) => sideFilesIn(...each)).filter(({ path }) => !known.has(resolve(path)))
  const candidates = [...given, ...beside].map((file) => ({
    file,
    path: resolve(file.path),
    size: file.size,
    // A pipe has no size, and can be read only once.
    head: async (bytes: number) => (file.size ? buffer(createReadStream(file.path, { end: bytes })) : new Uint8Array()),
  }))
  return (await bundlesOf(candidates, (each) => known.has(each.path))).map(([{ file }, ...sides]) => [
    file,
    ...sides.map((side) => side.file),
  ])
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

import { readdirSync, statSync } from 'node:fs'
import { basename, dirname, join, normalize, resolve } from 'node:path'
import { isClaudeSide, isRollout } from '../../../import/sessions/bundle'
import { fileError } from '../../../base/file-error'
import { bundleFiles, companionOf, type FoundFile } from './bundles'

/** Which entries of a folder to take. */
export type IsWanted = (name: string, isFolder: boolean) => boolean

/** Codex keeps its rollouts in a folder for each day. */
const DAY_FOLDER = /[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/

/** Links inside a folder are not followed, and a file that goes while its folder is listed is left out. */
export function filesAt(path: string, isNamed: boolean, isWanted: IsWanted = () => true): FoundFile[] {
  try {
    const stats = statSync(path, { throwIfNoEntry: isNamed })
    if (!stats) return []
    if (!stats.isDirectory()) {
      const companion = companionOf(path)
      const parts = companion ? [stats, statSync(companion)] : [stats]
      const stamp = stats.isFile() ? parts.map(({ size, ctimeMs }) => `${size} ${ctimeMs}`).join() : undefined
      return [{ path, size: stats.size, modifiedAt: stats.mtimeMs, stamp, isNamed }]
    }
    return readdirSync(path, { withFileTypes: true })
      .filter((entry) => entry.isFile() || (entry.isDirectory() && !['.git', 'node_modules'].includes(entry.name)))
      .filter((entry) => isWanted(entry.name, entry.isDirectory()))
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap(({ name }) => filesAt(join(path, name), false, isWanted))
  } catch (error) {
    throw fileError('read', path, error)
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
function sideFilesIn(folder: string, isDeep: boolean): FoundFile[] {
  try {
    return filesAt(folder, false, (name, isFolder) => (isFolder ? isDeep : isClaudeSide(name) || isRollout(name)))
  } catch {
    return []
  }
}

/** Of the side files that lie beside the `named` sessions, those that belong to one of them. */
async function sideFilesOf(named: FoundFile[], given: FoundFile[]): Promise<FoundFile[]> {
  const folders = new Map(named.flatMap(({ path }) => sideFoldersOf(path)))
  if (folders.size === 0) return []
  const known = new Set(given.map(({ path }) => resolve(path)))
  const beside = [...folders].flatMap((each) => sideFilesIn(...each)).filter(({ path }) => !known.has(resolve(path)))
  const bundles = await bundleFiles([...named, ...beside], ({ isNamed }) => isNamed)
  return bundles.flat().filter(({ isNamed }) => !isNamed)
}

/** The files at these paths, with the side files of each session that is named. */
export async function findFiles(paths: string[]): Promise<FoundFile[]> {
  const all = paths.flatMap((path) => filesAt(path, true))
  const companions = new Set(all.flatMap(({ path }) => companionOf(path) ?? []))
  const given = all.filter(({ path }) => !companions.has(normalize(path)))
  const named = given.filter(({ isNamed }) => isNamed)
  return [...given, ...(await sideFilesOf(named, given))]
}

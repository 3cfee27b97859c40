import { isJsonObject } from '../../base/content'
import { InputError } from '../../base/input-error'
import { repeatedNames } from '../catalog'
import { catalogIn } from '../config/catalog-file'
import { readPastedJson } from '../config/pasted-json'
import type { Snapshot } from './snapshot'
import { snapshotOf } from './snapshot-of'

function snapshotIn(text: string): Snapshot {
  const json = readPastedJson(text, 'catalog')
  const { instructions, tools: listed } = isJsonObject(json) ? json : {}
  // A server with no tools has a snapshot too.
  const tools = Array.isArray(listed) && listed.length === 0 ? [] : catalogIn(json)
  const [twice] = repeatedNames(tools)
  if (twice !== undefined) throw new InputError(`Two tools are named "${twice}". Rename or remove one of them.`)
  return snapshotOf(tools, typeof instructions === 'string' ? [{ text: instructions.trim() }] : [])
}

/** A snapshot, or any other catalog file. */
export function readSnapshot(text: string, name: string): Snapshot {
  try {
    return snapshotIn(text)
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${name}: ${error.message}`) : error
  }
}

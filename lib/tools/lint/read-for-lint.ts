import { isJsonObject, type Json } from '../../trace/content'
import { DEFAULT_TERMS, type ToolContract } from '../../trace/setup/tool'
import { toolsIn } from '../../trace/tool-json'
import { readCatalog } from '../catalog-file'
import { readPastedJson } from '../pasted-json'

const saysReadOnly = (entry: Json | undefined) =>
  isJsonObject(entry) && isJsonObject(entry.annotations) && entry.annotations.readOnlyHint === true

/** A catalog file's tools as their server would list them. To be run, they are all read-only, which would hide what each declares. */
export function readForLint(text: string): ToolContract[] {
  const entries = toolsIn(readPastedJson(text, 'catalog'))
  return readCatalog(text).map(({ name, description, parameters }, index) => ({
    ...DEFAULT_TERMS,
    name,
    description,
    parameters,
    ...(saysReadOnly(entries[index]) && { effect: 'read-only' }),
    source: { kind: 'mcp', name },
  }))
}

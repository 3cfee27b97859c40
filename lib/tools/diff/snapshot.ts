import { z } from 'zod'
import { compareText } from '../../base/compare-text'
import { JsonObject } from '../../base/content-schema'

/** A tool as MCP lists it. One from a provider's form has no `annotations`, since such a form cannot hold them. */
export const SnapshotTool = z.object({
  name: z.string(),
  title: z.string().optional(),
  description: z.string(),
  inputSchema: JsonObject,
  outputSchema: JsonObject.optional(),
  annotations: JsonObject.optional(),
})
export type SnapshotTool = z.infer<typeof SnapshotTool>

/** A catalog at one time. It is a `tools/list` result, so whatever reads a catalog file reads it. */
export const Snapshot = z.object({ instructions: z.string().optional(), tools: z.array(SnapshotTool) })
export type Snapshot = z.infer<typeof Snapshot>

/** Equal catalogs give equal files. Schemas keep the order of their keys, which the model reads. */
export function snapshotText({ instructions, tools }: Snapshot): string {
  const sorted = tools
    .toSorted((a, b) => compareText(a.name, b.name))
    .map(({ name, title, description, inputSchema, outputSchema, annotations }) => ({
      name,
      title,
      description,
      inputSchema,
      outputSchema,
      annotations:
        annotations && Object.fromEntries(Object.entries(annotations).toSorted(([a], [b]) => compareText(a, b))),
    }))
  return `${JSON.stringify({ instructions, tools: sorted }, null, 2)}\n`
}

import type { Client, RequestOptions } from '@modelcontextprotocol/client'
import { z } from 'zod'
import { formatCount, preview } from '../../base/format'
import { isTooDeep, tooDeep } from '../../base/nesting'
import { JsonObject } from '../../base/content-schema'
import { at } from '../../base/json-path'
import type { ServerLog } from './server-log'
import type { ListedTool } from './status'

const MAX_PAGES = 1000

// The client's own schema loses the whole list to one faulty tool, which is just what its author came to look at.
const Page = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() })
const Listed = z.object({
  name: z.string().min(1),
  title: z.string().optional().catch(undefined),
  description: z.string().catch(''),
  inputSchema: JsonObject.catch({ type: 'object', properties: {} }),
  outputSchema: JsonObject.optional().catch(undefined),
  annotations: JsonObject.catch({}),
})

/** An empty cursor is a cursor like any other. Some servers end their list with one, so a repeated cursor ends it too. */
export async function listTools(client: Client, log: ServerLog, options: RequestOptions): Promise<ListedTool[]> {
  if (!client.getServerCapabilities()?.tools) return []
  const tools = new Map<string, ListedTool>()
  const asked = new Set<string | undefined>()
  let cursor: string | undefined
  while (!asked.has(cursor)) {
    if (asked.add(cursor).size > MAX_PAGES)
      throw new Error(`its list of tools has more than ${formatCount(MAX_PAGES)} pages`)
    const page = await client.request(
      { method: 'tools/list', params: cursor === undefined ? {} : { cursor } },
      Page,
      options,
    )
    // Only within a page is a repeat the server's fault: pages may overlap.
    const onPage = new Set<string>()
    for (const entry of page.tools) {
      if (isTooDeep(entry)) {
        log.add('note', tooDeep('A tool that was left out').message)
        continue
      }
      const { data: tool } = Listed.safeParse(entry)
      if (!tool) log.add('note', `Left out a tool with no name: ${preview(log.clean(JSON.stringify(entry)))}`)
      else {
        if (!JsonObject.safeParse(at(entry, 'inputSchema')).success)
          log.add(
            'note',
            `${preview(log.clean(tool.name))} has no inputSchema object, and is offered with no arguments.`,
          )
        const first = tools.get(tool.name)
        if (!first) tools.set(tool.name, tool)
        else if (onPage.has(tool.name)) first.copies = (first.copies ?? 1) + 1
        onPage.add(tool.name)
      }
    }
    cursor = page.nextCursor ?? undefined
  }
  return [...tools.values()]
}

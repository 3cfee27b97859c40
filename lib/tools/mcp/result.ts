import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client'
import stringify from 'safe-stable-stringify'
import { plural } from '../../base/format'
import { isTooDeep, tooDeep } from '../../base/nesting'
import { type Content, textContent } from '../../base/content'
import { Json } from '../../base/content-schema'
import { isModelImage, type ToolResult } from '../tool'
import { parseJson } from '../../base/json-path'
import { messageOf } from '../../base/input-error'
import { schemaProblems } from '../schema/schema-problems'
import type { ServerLog } from './server-log'
import type { ListedTool } from './status'

const opaque = (label: string, value: unknown): Content => [{ type: 'opaque', label, value: Json.parse(value) }]

function binary(label: string, mediaType: string, base64: string, block: ContentBlock): Content {
  if (isModelImage(mediaType)) return [{ type: 'image', mediaType, base64 }]
  const size = plural(Buffer.byteLength(base64, 'base64'), 'byte')
  return [...textContent(`[${label}: ${size} of ${mediaType}, not shown]`), ...opaque(label, block)]
}

export function partsOf(block: ContentBlock): Content {
  switch (block.type) {
    case 'text':
      return textContent(block.text)
    case 'image':
      return binary('Image', block.mimeType, block.data, block)
    case 'audio':
      return binary('Audio', block.mimeType, block.data, block)
    case 'resource_link': {
      const about = [block.name, block.mimeType, block.description].filter(Boolean).join(', ')
      return [...textContent(`[Resource link ${block.uri}: ${about}]`), ...opaque('Resource link', block)]
    }
    case 'resource': {
      const { resource } = block
      if ('text' in resource) return textContent(`[Resource ${resource.uri}]\n${resource.text}`)
      return binary(`Resource ${resource.uri}`, resource.mimeType ?? 'unknown type', resource.blob, block)
    }
  }
}

function parsed(text: string): unknown {
  const value = parseJson(text)
  return value === undefined || isTooDeep(value) ? text : value
}

/** Servers repeat structured content as text: whole, as a wrapper's one field, or as a list with a block an item. */
function isRepeated(structured: unknown, blocks: ContentBlock[]): boolean {
  const texts = blocks.flatMap((block) => (block.type === 'text' ? block.text : []))
  const values = texts.map(parsed)
  const said = new Set([...texts, ...values, texts, values, blocks].map((value) => stringify(value)))
  const fields = typeof structured === 'object' && structured !== null ? Object.values(structured) : []
  return said.has(stringify(structured)) || (fields.length === 1 && said.has(stringify(fields[0])))
}

export function toolResult({ content: blocks, structuredContent, isError }: CallToolResult): ToolResult {
  if (isTooDeep([blocks, structuredContent])) throw tooDeep('Its result')
  const content = blocks.flatMap(partsOf)
  if (structuredContent !== undefined)
    content.push(
      ...(isRepeated(structuredContent, blocks)
        ? opaque('Structured content', structuredContent)
        : textContent(JSON.stringify(structuredContent))),
    )
  return { content: content.length ? content : textContent(''), ...(isError && { isError }) }
}

/** How a result breaks its tool's output schema, if it does. */
export function outputMisfit(
  { name, outputSchema }: ListedTool,
  { structuredContent, isError }: CallToolResult,
  log: ServerLog,
): string | undefined {
  if (!outputSchema || isError) return undefined
  if (structuredContent === undefined) return `${name} has an output schema, but returned no structured content.`
  try {
    const problems = schemaProblems(outputSchema, structuredContent, 'the result')
    return problems && `The structured content does not match the output schema of ${name}: ${problems}.`
  } catch (error) {
    // The tool has run, so its result is worth more than the check.
    log.add('note', `The output schema of ${name} could not be checked: ${messageOf(error)}`)
    return undefined
  }
}

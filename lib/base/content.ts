import { z } from 'zod'

export const Json = z.json()
export type Json = z.infer<typeof Json>
export const JsonObject = z.record(z.string(), Json)
export type JsonObject = z.infer<typeof JsonObject>

export const isJsonObject = (value: Json | undefined): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

export const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : [])

/** Every value at any depth as text, without nulls. */
export const valuesIn = (value: Json): string[] =>
  typeof value === 'object' ? Object.values(value ?? {}).flatMap(valuesIn) : [String(value)]

export const Part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('image'), mediaType: z.string(), base64: z.string() }),
  /** Kept and shown, but not sent to a model. */
  z.object({ type: z.literal('opaque'), label: z.string(), value: Json }),
])
export type Part = z.infer<typeof Part>

export const Content = z.array(Part)
export type Content = z.infer<typeof Content>

export const textContent = (text: string): Content => [{ type: 'text', text }]

export const textOf = (parts: readonly { type: string; text?: string }[]): string =>
  parts
    .filter(({ type }) => type === 'text')
    .map(({ text }) => text)
    .join('\n')

/** The text of content that is one text and nothing else. */
export const onlyText = ([first, ...rest]: Content): string | undefined =>
  first?.type === 'text' && rest.length === 0 ? first.text : undefined

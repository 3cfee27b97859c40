import type { Json, JsonObject, Content } from './content-schema'

// Only the types, so that a page can use this file without loading zod.
export type * from './content-schema'

export const isJsonObject = (value: Json | undefined): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

export const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : [])

/** Reads a lone value as a list of one. */
export const asList = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : value == null ? [] : [value])
export const objectsOf = (value: Json | undefined): JsonObject[] => asList(value).filter(isJsonObject)

/** A text as it is, and any other value as JSON. */
export const written = (value: Json | undefined): string =>
  typeof value === 'string' ? value : value == null ? '' : JSON.stringify(value)

/** Every value at any depth as text, without nulls. */
export const valuesIn = (value: Json): string[] =>
  typeof value === 'object' ? Object.values(value ?? {}).flatMap(valuesIn) : [String(value)]

export const textContent = (text: string): Content => [{ type: 'text', text }]

export const textOf = (parts: readonly { type: string; text?: string }[]): string =>
  parts
    .filter(({ type }) => type === 'text')
    .map(({ text }) => text)
    .join('\n')

/** The text of content that is one text and nothing else. */
export const onlyText = ([first, ...rest]: Content): string | undefined =>
  first?.type === 'text' && rest.length === 0 ? first.text : undefined

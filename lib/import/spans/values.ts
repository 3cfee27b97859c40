import type { MaybeJson } from '../json'
import { claudeCodeConvention, type Field, isClaudeCode, namesOf } from './conventions'
import { attributeOf, type Span } from './span'

/** What OpenInference, Claude Code and ADK write in place of content that is turned off. */
export const HIDDEN: ReadonlySet<MaybeJson> = new Set(['__REDACTED__', '<REDACTED>', '<elided>'])

/** With content turned off, an older ADK writes an empty object for a tool's arguments and for its result. */
const isHidden = ({ attributes }: Span, value: MaybeJson) =>
  HIDDEN.has(value) || (value === '{}' && attributes['gcp.vertex.agent.tool_response'] === '{}')

const NAMES = new Map<Field, string[]>()

/** All that the spans give for a field, the likeliest first. */
export function* valuesOf(spans: Span[], field: Field): Generator<MaybeJson> {
  const shared = NAMES.get(field) ?? namesOf(field)
  NAMES.set(field, shared)
  const own = spans.some(({ name }) => isClaudeCode(name)) && claudeCodeConvention.fields[field]
  for (const name of own ? [...own, ...shared] : shared)
    for (const span of spans) {
      const value = attributeOf(span, name)
      if (value !== undefined && !isHidden(span, value)) yield value
    }
}

export function factOf(spans: Span[], field: Field): MaybeJson {
  for (const value of valuesOf(spans, field)) return value
}

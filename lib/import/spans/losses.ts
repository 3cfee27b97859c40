import { type MaybeJson, numberOf, parsed, stringOf } from '../json'
import { keysOf, type Span } from './span'

/** The SDKs' default limit on a span's attributes. Some exporters do not say that they reached it. */
const USUAL_LIMIT = 128

/** A format with no field for the counts, such as Jaeger's, has them as attributes. */
export const droppedOf = ({ dropped, attributes }: Span, what: 'attributes' | 'events'): number =>
  dropped?.[what] ?? numberOf(attributes[`otel.dropped_${what}_count`]) ?? 0

export const mayLackAttributes = (span: Span): boolean =>
  droppedOf(span, 'attributes') > 0 || keysOf(span.attributes).length === USUAL_LIMIT

const opensAsJson = (text: string) => /^(\[\s*)?\{\s*"/.test(text)

/** A limit on length leaves no mark, but for JSON that stops short. */
export const isCutJson = (value: MaybeJson): boolean =>
  opensAsJson(stringOf(value)) && parsed(stringOf(value)) === undefined

const ALWAYS_JSON = [
  'gen_ai.input.messages',
  'gen_ai.output.messages',
  'gen_ai.tool.definitions',
  'ai.prompt.messages',
  'gcp.vertex.agent.llm_request',
  'gcp.vertex.agent.llm_response',
]

/** It looks only at how a value ends, since parsing each context once more would be slow. */
function hasCutValue({ attributes }: Span): boolean {
  const typed = ['input', 'output'].filter((side) => attributes[`${side}.mime_type`] === 'application/json')
  return [...ALWAYS_JSON, ...typed.map((side) => `${side}.value`)].some((name) => {
    const text = stringOf(attributes[name])
    return opensAsJson(text) && !text.trimEnd().endsWith(text.startsWith('[') ? ']' : '}')
  })
}

export const isCutByAnthropic = ({ attributes }: Span): boolean => attributes['anthropic.content.truncated'] === true

const LOSSES: [happened: (span: Span) => boolean, what: string, setting: string][] = [
  [
    (span) => droppedOf(span, 'attributes') > 0,
    'dropped attributes of some spans',
    'set OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT to 100000',
  ],
  [
    (span) => droppedOf(span, 'events') > 0,
    'dropped events of some spans',
    'set OTEL_SPAN_EVENT_COUNT_LIMIT to 100000',
  ],
  [
    hasCutValue,
    'cut long values short',
    'unset OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT and OTEL_SPAN_ATTRIBUTE_VALUE_LENGTH_LIMIT',
  ],
  [
    ({ attributes }) => attributes.body_truncated === true,
    'cut long requests short',
    'raise CLAUDE_CODE_OTEL_CONTENT_MAX_LENGTH',
  ],
  [isCutByAnthropic, 'left out parts of long requests', 'raise ANTHROPIC_OPEN_TELEMETRY_TRACES_MAX_CONTENT_BYTES'],
]

/** A note for the run on each limit of the sender's that cost this span some content. */
export const lossesOf = (span: Span): string[] =>
  LOSSES.filter(([happened]) => happened(span)).map(
    ([, what, setting]) => `The sender ${what}, so content may be missing. To keep all of it, ${setting}.`,
  )

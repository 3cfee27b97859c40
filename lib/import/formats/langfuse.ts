import type { Json, JsonObject } from '../../base/content'
import { decoded, fieldOf, objectOf, objectsOf, parsed, stringOf, timeOf } from '../json'
import { idOf, senderOf } from '../spans/otlp'
import type { Span } from '../spans/span'
import { spanFormat } from './span-files'

const isObservation = (record: JsonObject) =>
  /^(GENERATION|SPAN|EVENT|AGENT|TOOL|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL)$/.test(stringOf(record.type)) &&
  fieldOf(record, 'startTime') !== undefined

/** An export lists them at the top and again under `trace`. The API gives a page of them, or of traces, under `data`. */
function observationsIn(record: JsonObject): JsonObject[] {
  if (isObservation(record)) return [record]
  const listed = [record.observations, objectOf(record.trace).observations]
    .map(objectsOf)
    .find(({ length }) => length > 0)
  return listed?.filter(isObservation) ?? objectsOf(record.data).flatMap(observationsIn)
}

/** An observation that came in over OTLP still has its span's attributes, in its metadata. */
function spanOf(observation: JsonObject, trace: JsonObject): Span {
  const metadata = objectOf(decoded(observation.metadata))
  const { type = null, input = null, output = null, level, model, usage } = observation
  const { input: inputTokens = null, output: outputTokens = null } = objectOf(usage)
  const details = objectOf(decoded(fieldOf(observation, 'usageDetails')))
  return {
    traceId: idOf(fieldOf(observation, 'traceId') ?? trace.id),
    id: idOf(observation.id),
    parentId: idOf(fieldOf(observation, 'parentObservationId')),
    name: stringOf(observation.name),
    start: timeOf(fieldOf(observation, 'startTime')),
    end: timeOf(fieldOf(observation, 'endTime')),
    ...senderOf(decoded(metadata.resourceAttributes)),
    ...(level === 'ERROR' && { error: stringOf(fieldOf(observation, 'statusMessage')) }),
    attributes: {
      ...objectOf(decoded(metadata.attributes)),
      'langfuse.session.id': fieldOf(trace, 'sessionId') ?? fieldOf(observation, 'sessionId') ?? null,
      'langfuse.user.id': fieldOf(trace, 'userId') ?? null,
      'langfuse.release': trace.release ?? null,
      'langfuse.observation.type': type,
      'langfuse.observation.input': unquoted(input),
      'langfuse.observation.output': unquoted(output),
      'langfuse.observation.model.name': model ?? fieldOf(observation, 'providedModelName') ?? null,
      'langfuse.observation.usage_details':
        Object.keys(details).length > 0 ? details : { input: inputTokens, output: outputTokens },
      'langfuse.observation.cost': fieldOf(observation, 'totalCost') ?? observation.calculatedTotalCost ?? null,
    },
  }
}

/** An export may encode a text once more than it was sent. */
function unquoted(value: Json): Json {
  const inner = typeof value === 'string' && value.startsWith('"') ? parsed(value) : undefined
  return inner === undefined ? (value === 'null' ? null : value) : unquoted(inner)
}

export const langfuse = spanFormat(
  { id: 'langfuse', label: 'Langfuse', detect: (record) => observationsIn(record).length > 0 },
  function* (record) {
    for (const observation of observationsIn(record)) yield spanOf(observation, objectOf(record.trace ?? record))
  },
)

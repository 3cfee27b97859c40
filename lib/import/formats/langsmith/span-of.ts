import { preview } from '../../../base/format'
import type { JsonObject } from '../../../base/content'
import { readUsage } from '../../messages/exchange'
import { decoded, asList, type MaybeJson, numberOf, objectOf, stringOf, timeOf, written } from '../../json'
import { replyFieldsOf, readUsageMetadata } from '../../messages/langchain'
import { unwrapped } from '../../messages/messages'
import { idOf } from '../../spans/otlp'
import type { Span } from '../../spans/span'
import { UnreadableError } from '../../unreadable-error'

/** `dotted_order` is a run's path from its trace's root, and ends in its id. */
export const runIdOf = (run: JsonObject) => run.id ?? run.run_id ?? stringOf(run.dotted_order).slice(-36)

export const traceIdOfRun = (run: JsonObject) => run.trace_id ?? run.parent_run_id ?? runIdOf(run)

/** A bulk export writes each nested value as JSON text. */
const objectIn = (value: MaybeJson) => objectOf(decoded(value))

/** The counts that LangSmith worked out for the run. Its command line puts them under `token_usage`. */
export function statedUsage(run: JsonObject) {
  const counts = objectOf(run.token_usage ?? run)
  return readUsageMetadata({
    input_tokens: counts.prompt_tokens ?? null,
    output_tokens: counts.completion_tokens ?? null,
    input_token_details: objectIn(run.prompt_token_details),
    output_token_details: objectIn(run.completion_token_details),
  })
}

const metadataOf = (run: JsonObject) => objectOf(objectIn(run.extra).metadata ?? run.custom_metadata ?? run.metadata)

/** `outputs` holds LangChain's generations, one message, or the body that a wrapped client was answered with. */
export function totalsOfRun(run: JsonObject) {
  const outputs = objectIn(run.outputs)
  const generation = objectOf(asList(outputs.generations).flat()[0])
  const message = generation.message ?? (generation.text ? { role: 'assistant', content: generation.text } : undefined)
  const fields = replyFieldsOf({ response_metadata: outputs.llm_output ?? null, ...unwrapped(message ?? outputs) })
  const usage =
    fields.usage ??
    readUsageMetadata(outputs.usage_metadata ?? metadataOf(run).usage_metadata) ??
    readUsage(outputs.usage) ??
    statedUsage(run)
  return { ...fields, usage, message, finish: objectOf(generation.generation_info).finish_reason }
}

function modelAttributes(run: JsonObject): Record<string, MaybeJson> {
  const inputs = objectIn(run.inputs)
  const outputs = objectIn(run.outputs)
  const { message, usage, ...fields } = totalsOfRun(run)
  const parameters = objectOf(objectIn(run.extra).invocation_params)
  const response = objectOf(outputs.output ?? outputs)
  return {
    'gen_ai.response.model': fields.model ?? outputs.model,
    'gen_ai.request.model': metadataOf(run).ls_model_name ?? parameters.model ?? parameters.model_name ?? inputs.model,
    'gen_ai.response.id': fields.id,
    'gen_ai.response.finish_reasons': fields.finish,
    'openai.response.service_tier': fields.tier,
    'gen_ai.tool.definitions': inputs.tools ?? parameters.tools ?? parameters.functions,
    'gen_ai.prompt': asList(inputs.prompts ?? inputs.prompt)[0],
    'gen_ai.output.messages': message ?? outputs.messages,
    'input.value': inputs,
    'output.value':
      message || Object.keys(outputs).length === 0 ? undefined : Array.isArray(outputs.output) ? outputs : response,
    'gen_ai.usage.input_tokens': usage?.inputTokens,
    'gen_ai.usage.output_tokens': usage?.outputTokens,
    'gen_ai.usage.cache_read.input_tokens': usage?.cacheReadTokens,
    'gen_ai.usage.cache_creation.input_tokens': usage?.cacheWriteTokens,
    'anthropic.usage.cache_creation.ephemeral_1h_input_tokens': usage?.cacheWrite1hTokens,
    'gen_ai.usage.reasoning.output_tokens': usage?.reasoningTokens,
    'gen_ai.usage.cost': numberOf(objectOf(run.costs ?? run).total_cost),
    'ai.response.providerMetadata': { gateway: { cost: fields.chargedUsd ?? null } },
  }
}

function toolAttributes(run: JsonObject): Record<string, MaybeJson> {
  const inputs = objectIn(run.inputs)
  const outputs = objectIn(run.outputs)
  const result = outputs.output ?? (Object.keys(outputs).length > 0 ? outputs : undefined)
  return {
    'gen_ai.tool.name': run.name,
    'gen_ai.tool.call.id': objectIn(run.extra).tool_call_id ?? unwrapped(result).tool_call_id,
    'gen_ai.tool.call.arguments': run.inputs && (Object.keys(inputs).length === 1 ? (inputs.input ?? inputs) : inputs),
    'gen_ai.tool.call.result': unwrapped(result).tool_call_id ? unwrapped(result).content : result,
  }
}

/** The times give the order of the calls, so one that cannot be read is not passed over. */
function timeIn(run: JsonObject, key: string): number | null {
  const time = timeOf(run[key])
  if (time === null && run[key])
    throw new UnreadableError(
      `a run’s ${key} is “${preview(written(run[key]), 40)}”. Write times in ISO 8601, as LangSmith does.`,
    )
  return time
}

export function spanOfRun(run: JsonObject): Span {
  const metadata = metadataOf(run)
  const own = run.run_type === 'llm' ? modelAttributes(run) : run.run_type === 'tool' ? toolAttributes(run) : {}
  const attributes = {
    ...own,
    'langsmith.run_type': run.run_type,
    'session.id': metadata.session_id ?? metadata.thread_id ?? metadata.conversation_id,
  }
  const id = runIdOf(run)
  const hasFailed = run.error || unwrapped(objectIn(run.outputs).output).status === 'error'
  return {
    traceId: idOf(traceIdOfRun(run)),
    id: idOf(id),
    parentId: idOf(run.parent_run_id),
    name: stringOf(run.name),
    start: timeIn(run, 'start_time'),
    end: timeIn(run, 'end_time'),
    service: stringOf(run.session_name),
    ...(hasFailed && { error: stringOf(run.error) }),
    attributes: Object.fromEntries(
      Object.entries(attributes).flatMap(([name, value]) => (value == null ? [] : [[name, value]])),
    ),
  }
}

import type { JsonObject } from '../../base/content'
import { stringOf } from '../json'

export type SpanKind = 'model' | 'tool' | 'agent' | 'other'

export type Field =
  | 'model'
  | 'system'
  | 'tools'
  | 'input'
  | 'request'
  | 'output'
  | 'response'
  | 'text'
  | 'reasoning'
  | 'calls'
  | 'finish'
  | 'responseId'
  | 'session'
  | 'tier'
  | 'providerMetadata'
  | 'costUsd'
  | 'inputTokens'
  | 'outputTokens'
  | 'cacheReadTokens'
  | 'cacheWriteTokens'
  | 'cacheWrite1hTokens'
  | 'inputAudioTokens'
  | 'cacheAudioTokens'
  | 'outputAudioTokens'
  | 'webSearches'
  | 'reasoningTokens'
  | 'totalTokens'
  | 'toolName'
  | 'callId'
  | 'args'
  | 'result'
  | 'prompt'

export interface Convention {
  /** Undefined for a span that does not follow this convention. */
  kindOf: (attributes: JsonObject, name: string) => SpanKind | undefined
  /** What makes it record prompts, replies and results. */
  capture: string
  /** The attributes that may hold each fact, the likeliest first. `request` and `response` are a provider's bodies. */
  fields: Partial<Record<Field, string[]>>
}

function kindBy(value: string, kinds: Partial<Record<SpanKind, RegExp>>): SpanKind | undefined {
  if (!value) return undefined
  return (['model', 'tool', 'agent'] as const).find((kind) => kinds[kind]?.test(value)) ?? 'other'
}

const under = (prefix: string, names: string) => names.split(' ').map((name) => prefix + name)

const SESSION_KEYS = 'sessionId session_id conversationId conversation_id threadId thread_id chatId chat_id'

const vercel: Convention = {
  kindOf: (attributes) =>
    kindBy(stringOf(attributes['ai.operationId']), {
      model: /\.do(Generate|Stream)$/,
      tool: /^ai\.toolCall$/,
      agent: /^ai\.(generate|stream)/,
    }),
  capture: 'set recordInputs and recordOutputs to true in the AI SDK’s telemetry settings',
  fields: {
    model: ['ai.response.model', 'ai.model.id'],
    tools: ['ai.prompt.tools'],
    input: ['ai.prompt.messages'],
    text: ['ai.response.text', 'ai.response.object', 'ai.result.text'],
    reasoning: ['ai.response.reasoning'],
    calls: ['ai.response.toolCalls', 'ai.result.toolCalls'],
    finish: ['ai.response.finishReason'],
    responseId: ['ai.response.id'],
    session: [...under('ai.telemetry.metadata.', SESSION_KEYS), ...under('ai.settings.context.', SESSION_KEYS)],
    providerMetadata: ['ai.response.providerMetadata'],
    inputTokens: under('ai.usage.', 'inputTokens promptTokens'),
    outputTokens: under('ai.usage.', 'outputTokens completionTokens'),
    cacheReadTokens: under('ai.usage.', 'inputTokenDetails.cacheReadTokens cachedInputTokens'),
    cacheWriteTokens: ['ai.usage.inputTokenDetails.cacheWriteTokens'],
    reasoningTokens: under('ai.usage.', 'outputTokenDetails.reasoningTokens reasoningTokens'),
    toolName: ['ai.toolCall.name'],
    callId: ['ai.toolCall.id'],
    args: under('ai.toolCall.', 'args input'),
    result: under('ai.toolCall.', 'result output'),
  },
}

const openInference: Convention = {
  kindOf: (attributes) =>
    kindBy(stringOf(attributes['openinference.span.kind']), { model: /^llm$/i, tool: /^tool$/i, agent: /^agent$/i }),
  capture: 'unset OPENINFERENCE_HIDE_INPUTS, OPENINFERENCE_HIDE_OUTPUTS and the other OPENINFERENCE_HIDE_ variables',
  fields: {
    model: ['llm.model_name'],
    tools: ['llm.tools.'],
    request: ['input.value', 'llm.invocation_parameters'],
    output: ['llm.output_messages.'],
    response: ['output.value'],
    finish: ['llm.finish_reason'],
    costUsd: ['llm.cost.total'],
    inputTokens: ['llm.token_count.prompt'],
    outputTokens: ['llm.token_count.completion'],
    cacheReadTokens: ['llm.token_count.prompt_details.cache_read'],
    cacheWriteTokens: ['llm.token_count.prompt_details.cache_write'],
    reasoningTokens: ['llm.token_count.completion_details.reasoning'],
    inputAudioTokens: ['llm.token_count.prompt_details.audio'],
    outputAudioTokens: ['llm.token_count.completion_details.audio'],
    totalTokens: ['llm.token_count.total'],
    toolName: ['tool.name'],
    callId: ['tool.id', 'tool_call.id'],
    args: ['input.value'],
    result: ['output.value'],
  },
}

const openLlmetry: Convention = {
  kindOf: (attributes) =>
    kindBy(stringOf(attributes['llm.request.type']), { model: /chat|completion/ }) ??
    kindBy(stringOf(attributes['traceloop.span.kind']), { model: /^llm$/, tool: /^tool$/, agent: /^agent$/ }),
  capture: 'set TRACELOOP_TRACE_CONTENT=true',
  fields: {
    session: under('traceloop.association.properties.', SESSION_KEYS),
    tools: ['llm.request.functions.'],
    input: ['gen_ai.prompt.', 'llm.prompts.'],
    output: ['gen_ai.completion.', 'llm.completions.'],
    inputTokens: ['llm.usage.prompt_tokens'],
    outputTokens: ['llm.usage.completion_tokens'],
    reasoningTokens: ['llm.usage.reasoning_tokens'],
    totalTokens: ['llm.usage.total_tokens'],
    toolName: ['traceloop.entity.name'],
    args: ['traceloop.entity.input'],
    result: ['traceloop.entity.output'],
  },
}

const GEN_AI_KINDS = {
  model: /^(chat|generate_content|text_completion|call_llm)$/,
  tool: /^execute_tool$/,
  agent: /^invoke_agent$/,
}

const adk: Convention = {
  kindOf: (attributes, name) => {
    if (!('gcp.vertex.agent.event_id' in attributes || 'gcp.vertex.agent.llm_request' in attributes)) return undefined
    // Parallel calls get one more span, for all of them together.
    return name.includes('(merged') ? 'other' : kindBy(name.split(' ')[0] ?? '', GEN_AI_KINDS)
  },
  capture:
    'set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY, or in an older ADK ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS=true',
  fields: {
    session: ['gcp.vertex.agent.session_id'],
    request: ['gcp.vertex.agent.llm_request'],
    response: ['gcp.vertex.agent.llm_response'],
    args: ['gcp.vertex.agent.tool_call_args'],
    result: ['gcp.vertex.agent.tool_response'],
  },
}

const genAi: Convention = {
  kindOf: (attributes) =>
    kindBy(stringOf(attributes['gen_ai.operation.name']), GEN_AI_KINDS) ??
    (attributes['gen_ai.tool.name'] ? 'tool' : attributes['gen_ai.request.model'] ? 'model' : undefined),
  capture:
    'set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY and OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental (or, if it logs its content, send its logs here too)',
  fields: {
    model: ['gen_ai.response.model', 'gen_ai.request.model'],
    system: ['gen_ai.system_instructions'],
    tools: ['gen_ai.tool.definitions'],
    input: ['gen_ai.input.messages', 'gen_ai.prompt'],
    output: ['gen_ai.output.messages', 'gen_ai.completion'],
    text: ['gen_ai.output'],
    finish: ['gen_ai.response.finish_reasons'],
    responseId: ['gen_ai.response.id'],
    // A session may hold several conversations, such as those of its sub-agents.
    session: ['session.id', 'gen_ai.conversation.id', ...under('langsmith.metadata.', SESSION_KEYS)],
    // The tier that was asked for counts only where the one that was given is not recorded.
    tier: ['response', 'request'].flatMap((side) =>
      ['openai', 'gen_ai.openai', 'anthropic'].map((vendor) => `${vendor}.${side}.service_tier`),
    ),
    costUsd: ['gen_ai.usage.cost', 'gen_ai.usage.total_cost', 'operation.cost'],
    inputTokens: under('gen_ai.usage.', 'input_tokens prompt_tokens'),
    outputTokens: under('gen_ai.usage.', 'output_tokens completion_tokens'),
    cacheReadTokens: under(
      'gen_ai.usage.',
      'cache_read.input_tokens cache_read_input_tokens input_tokens.cached details.cache_read_tokens',
    ),
    cacheWriteTokens: under(
      'gen_ai.usage.',
      'cache_creation.input_tokens cache_write.input_tokens cache_creation_input_tokens cache_write_input_tokens details.cache_write_tokens',
    ),
    reasoningTokens: under('gen_ai.usage.', 'reasoning.output_tokens reasoning_tokens'),
    inputAudioTokens: ['turnscope.usage.audio.input_tokens'],
    cacheAudioTokens: ['turnscope.usage.audio.cache_read_tokens'],
    outputAudioTokens: ['turnscope.usage.audio.output_tokens'],
    webSearches: ['turnscope.usage.web_searches'],
    totalTokens: ['gen_ai.usage.total_tokens'],
    toolName: ['gen_ai.tool.name'],
    callId: ['gen_ai.tool.call.id'],
    args: ['gen_ai.tool.call.arguments', 'gen_ai.tool.args', 'tool_arguments'],
    result: ['gen_ai.tool.call.result', 'gen_ai.output', 'tool_response'],
  },
}

/** Since version 7 the AI SDK writes the GenAI conventions, with timings of its own and under its own settings. */
const vercelGenAi: Convention = {
  kindOf: (attributes, name) =>
    'gen_ai.client.operation.duration' in attributes || 'gen_ai.execute_tool.duration' in attributes
      ? genAi.kindOf(attributes, name)
      : undefined,
  capture: vercel.capture,
  fields: {},
}

/** Anthropic's SDKs trace themselves. Their other requests, such as a count of tokens, name a model and do not call it. */
const anthropicSdk: Convention = {
  kindOf: (attributes, name) =>
    name.startsWith('anthropic.') && attributes['gen_ai.provider.name'] === 'anthropic' && 'http.route' in attributes
      ? (kindBy(stringOf(attributes['gen_ai.operation.name']), GEN_AI_KINDS) ?? 'other')
      : undefined,
  capture: 'set ANTHROPIC_OPEN_TELEMETRY_TRACES_CONTENT_MODE=content',
  fields: {
    cacheWrite1hTokens: ['anthropic.usage.cache_creation.ephemeral_1h_input_tokens'],
    result: ['anthropic.tool_result.content'],
  },
}

export const isClaudeCode = (spanName: string): boolean => spanName.startsWith('claude_code.')

/** Its names are plain words, so they are read on its own spans only. Its `input_tokens` leaves the cache out. */
export const claudeCodeConvention: Convention = {
  kindOf: (_, name) =>
    isClaudeCode(name)
      ? kindBy(name, { model: /\.llm_request$/, tool: /\.tool$/, agent: /\.interaction$/ })
      : undefined,
  capture: 'set OTEL_LOG_RAW_API_BODIES=1 and CLAUDE_CODE_OTEL_CONTENT_MAX_LENGTH=10000000, and send its logs here too',
  fields: {
    model: ['model'],
    finish: ['stop_reason'],
    tier: ['speed'],
    costUsd: ['cost_usd'],
    inputTokens: ['input_tokens'],
    outputTokens: ['output_tokens'],
    cacheReadTokens: ['cache_read_tokens'],
    cacheWriteTokens: ['cache_creation_tokens'],
    toolName: ['tool_name'],
    callId: ['tool_use_id'],
    args: ['tool_input'],
    result: ['tool.output'],
    prompt: ['user_prompt'],
  },
}

/** The attributes that a Langfuse observation's own fields are given, and those that its SDKs send over OTLP. */
const langfuse: Convention = {
  kindOf: (attributes) =>
    kindBy(stringOf(attributes['langfuse.observation.type']), {
      model: /^generation$/i,
      tool: /^tool$/i,
      agent: /^agent$/i,
    }),
  capture: 'turn on input and output capture in the Langfuse SDK',
  fields: {
    model: ['langfuse.observation.model.name'],
    request: ['langfuse.observation.input'],
    response: ['langfuse.observation.output'],
    session: ['langfuse.session.id'],
    costUsd: ['langfuse.observation.cost'],
    args: ['langfuse.observation.input'],
    result: ['langfuse.observation.output'],
  },
}

/** A LangSmith run is given the standard's attributes, and its own type. */
const langsmith: Convention = {
  kindOf: (attributes) => kindBy(stringOf(attributes['langsmith.run_type']), { model: /^llm$/, tool: /^tool$/ }),
  capture: 'export the runs with their inputs and outputs, and unset LANGSMITH_HIDE_INPUTS and LANGSMITH_HIDE_OUTPUTS',
  fields: {},
}

/** Files mix them, so each span is tried against each, the most particular first. */
export const CONVENTIONS = [
  claudeCodeConvention,
  langsmith,
  vercel,
  adk,
  openInference,
  openLlmetry,
  anthropicSdk,
  vercelGenAi,
  genAi,
  langfuse,
]

/** Any span may use any convention's attributes. Those of the standard are the most trusted. */
export const namesOf = (field: Field): string[] =>
  [genAi, vercel, adk, openInference, openLlmetry, anthropicSdk, langfuse].flatMap(({ fields }) => fields[field] ?? [])

import { isExample } from '../../trace/listing/listing'
import { answerOf } from '../../trace/answer'
import { type Json, textOf } from '../../base/content'
import type { RunEvent } from '../../trace/events'
import { type Call, type Decision, guardedArgs, recordedObservationOf, type Run, type Turn } from '../../trace/run'
import { itemJson, replyMessage, resultJsonOf, sentId, userMessage } from './messages'

/** One that is null, undefined or empty is left out. */
export type Attributes = Record<string, string | number | boolean | string[] | null | undefined>

/** What a span says, in the terms of the GenAI conventions. */
export interface SpanDraft {
  name: string
  first: RunEvent
  last?: RunEvent
  attributes: Attributes
  /** Prompts, replies and results, made only if they are wanted. */
  content: () => Attributes
  failure?: { type: string; message?: string }
}

const PROVIDER_NAMES: Record<string, string> = {
  'openai-chat': 'openai',
  'azure-responses': 'azure',
  google: 'gcp.gemini',
  vertex: 'gcp.vertex_ai',
}
const FINISHES = { stop: 'stop', length: 'length', refusal: 'content_filter' }

const json = (value: Json) => JSON.stringify(value)

function inputMessages(run: Run, { items, itemCount }: Decision): string | null {
  const sent = items
    .slice(0, itemCount)
    .map((item) => itemJson(run, item))
    .filter(Boolean)
  return sent.length > 0 ? `[${sent.join()}]` : null
}

export function modelDraft(run: Run, decision: Decision): SpanDraft {
  const { started, ended, model, system, tools } = decision
  const { provider, id } = model.choice
  const name = id || (run.imported ? '' : provider)
  const usage = ended?.usage ?? ended?.share
  const asks = ended?.parts.some(({ type }) => type === 'call')
  const finish =
    ended?.type !== 'model-replied' ? 'error' : asks && ended.finish === 'stop' ? 'tool_call' : FINISHES[ended.finish]
  return {
    name: `chat ${name}`.trim(),
    first: started,
    last: ended,
    attributes: {
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': PROVIDER_NAMES[provider] ?? provider,
      'gen_ai.request.model': name,
      'gen_ai.response.finish_reasons': ended && [finish],
      [`${provider === 'anthropic' ? 'anthropic' : 'openai'}.response.service_tier`]: ended?.tier,
      'gen_ai.usage.input_tokens': usage?.inputTokens,
      'gen_ai.usage.output_tokens': usage?.outputTokens,
      'gen_ai.usage.cache_read.input_tokens': usage?.cacheReadTokens,
      'gen_ai.usage.cache_creation.input_tokens': usage?.cacheWriteTokens,
      'gen_ai.usage.reasoning.output_tokens': usage?.reasoningTokens,
      'gen_ai.usage.cost': isExample(decision) || !usage ? null : ended?.costUsd,
      'anthropic.usage.cache_creation.ephemeral_1h_input_tokens': usage?.cacheWrite1hTokens || null,
      'turnscope.usage.audio.input_tokens': usage?.inputAudioTokens,
      'turnscope.usage.audio.cache_read_tokens': usage?.cacheAudioTokens,
      'turnscope.usage.audio.output_tokens': usage?.outputAudioTokens,
      'turnscope.usage.web_searches': usage?.webSearches,
      'turnscope.usage.apportioned': (!ended?.usage && usage !== undefined) || null,
      'turnscope.estimated_input_tokens': started.estimatedInput,
    },
    content: () => ({
      'gen_ai.system_instructions': system.text && json([{ type: 'text', content: system.text }]),
      'gen_ai.tool.definitions':
        tools.length > 0
          ? json(
              tools.map(({ name, description, parameters }) => ({ type: 'function', name, description, parameters })),
            )
          : null,
      'gen_ai.input.messages': inputMessages(run, decision),
      'gen_ai.output.messages': ended?.parts.length
        ? json([{ ...replyMessage(ended.parts, ended.seq), finish_reason: finish }])
        : null,
    }),
    failure: ended?.type === 'model-failed' ? { type: ended.error.kind, message: ended.error.message } : undefined,
  }
}

export function callDraft(run: Run, call: Call, first: RunEvent): SpanDraft {
  const { request, observed, attempts } = call
  const observation = recordedObservationOf(call)
  const args = guardedArgs(call)
  const failed =
    observed && observed.outcome !== 'ok' && !observed.errorGuessed && !(run.imported && observed.outcome === 'unknown')
  return {
    name: `execute_tool ${request.name}`,
    first,
    last: attempts.at(-1)?.ended ?? observed,
    attributes: {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': request.name,
      'gen_ai.tool.call.id': sentId(run, call.id),
      'turnscope.outcome': observed?.outcome,
      'turnscope.attempts': attempts.length,
      'turnscope.observation_tokens': observation && observed?.tokens,
    },
    content: () => {
      const result = observation && resultJsonOf(observation)
      return {
        'gen_ai.tool.description': call.tool?.description,
        'gen_ai.tool.call.arguments': args ? json(args) : request.rawArgs,
        'gen_ai.tool.call.result': result === undefined || typeof result === 'string' ? result : json(result),
      }
    },
    failure: failed
      ? { type: observed.outcome, message: textOf(observation ?? attempts.at(-1)?.ended?.result ?? []).slice(0, 500) }
      : undefined,
  }
}

export function turnDraft(turn: Turn, last: RunEvent | undefined): SpanDraft {
  const { started, stopped, thread, setup } = turn
  const name = thread.parent?.request.name ?? setup.scenario.name
  const answer = answerOf(turn)
  return {
    name: `invoke_agent ${name}`,
    first: started,
    last: stopped ?? last,
    attributes: {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': name,
      'turnscope.stop_reason': stopped?.reason,
    },
    content: () => ({
      'gen_ai.input.messages': started.unrecorded ? null : json([userMessage(started.content)]),
      'gen_ai.output.messages':
        answer && json([{ ...replyMessage([{ type: 'text', text: answer }], 0), finish_reason: 'stop' }]),
    }),
    failure: stopped && stopped.reason !== 'answered' ? { type: stopped.reason, message: stopped.message } : undefined,
  }
}

import type { JsonObject } from '../../base/content'
import { memoize } from '../../base/memoize'
import { labelsFrom, type RunLabels } from '../../trace/labels/labels'
import { decoded, objectOf } from '../json'
import { keysOf, type Span } from './span'

/** The attributes that give each of our own keys, the best first. */
const KNOWN = Object.entries({
  project: ['process.working_directory', 'vcs.repository.name'],
  version: ['service.version', 'langfuse.release', 'langfuse.version', 'gen_ai.agent.version', 'app.version'],
  user: ['user.id', 'enduser.id', 'langfuse.user.id', 'user.name'],
  environment: ['deployment.environment.name', 'deployment.environment', 'langfuse.environment'],
})
const TAKEN = new Set(KNOWN.flatMap(([, names]) => names))
const USER_KEY = /(?:^|\.)user_?id$/i

/** Where libraries put what an application says of its own call. */
const METADATA =
  /^(?:turnscope\.label|metadata|langsmith\.metadata|langfuse\.trace\.metadata|ai\.telemetry\.metadata|traceloop\.association\.properties)\./

/** Namespaces that describe the machine, the library or one call. */
const CONVENTION =
  /^(?:telemetry|process|os|host|service|container|k8s|cloud|aws|faas|user_agent|operation|pydantic_ai|otel|code|thread|exception|error|http|url|server|client|network|net|rpc|db|event|span|session|user|gen_ai|llm|ai|input|output|tool|message|embedding|retrieval|reranker|document|graph|agent|openinference|openai|anthropic|gcp|traceloop|langfuse|langsmith|logfire|mlflow|mcp|crew\w*|claude_code|turnscope)\./

/** What differs from run to run, a framework's own bookkeeping, and what may be private. */
const NO_LABEL =
  /^(?:ls|lc|langgraph)_|(?:session|thread|conversation|request|run|trace|span|call|message)_?id|checkpoint|prompt$|e-?mail|secret|passw|token|auth|cookie|credential|key$/i

type Pair = readonly [key: string, value: unknown]

function pairsOf(attributes: JsonObject, isOwn: (key: string) => boolean): Pair[] {
  const given: Pair[] = Object.entries(objectOf(decoded(attributes.metadata)))
  for (const key of keysOf(attributes))
    if (METADATA.test(key)) given.push([key.replace(METADATA, ''), attributes[key]])
    else if (!CONVENTION.test(key) && !TAKEN.has(key) && isOwn(key)) given.push([key, attributes[key]])
  return [
    ...KNOWN.flatMap(([key, names]) => names.map((name): Pair => [key, attributes[name]])),
    ...given.flatMap(([key, value]): Pair[] =>
      NO_LABEL.test(key) ? [] : [[USER_KEY.test(key) ? 'user' : key, value]],
    ),
  ]
}

const resourcePairsOf = memoize((resource: JsonObject) => pairsOf(resource, () => true))

/**
 * What a span and its sender say of the run. An attribute of no convention counts if its name has a namespace, as
 * `app.plan` does, and `isOfRun` says that the span is the trace's root or a step of the agent.
 */
export function spanLabelsOf({ attributes, resource }: Span, isOfRun = true): RunLabels | undefined {
  const own = pairsOf(attributes, (key) => isOfRun && key.includes('.') && typeof attributes[key] === 'string')
  return labelsFrom([...own, ...(resource ? resourcePairsOf(resource) : [])])
}

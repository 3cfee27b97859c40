import type { DefinedTool, ToolContract } from '../scenario/tool'
import { DEFAULT_TERMS } from '../scenario/default-terms'
import { type HeadersFor, httpTool } from './http/http-tool'
import { runJavaScript } from './sandbox/run-javascript'
import type { Secrets } from './config/secret-references'
import { jsonResult, type RunTool, type Tool } from './tool'

/** A sub-agent's timeout covers all of its model calls. */
const AGENT_TIMEOUT_SECONDS = 300

function runOf({ name, answer }: DefinedTool, secrets: Secrets, headersFor?: HeadersFor): RunTool | undefined {
  switch (answer.kind) {
    case 'canned':
      return () => jsonResult(answer.result)
    case 'javascript':
      return (args, context) => runJavaScript(answer.code, args, context, name)
    case 'http':
      return httpTool(name, answer, secrets, headersFor)
    case 'hand':
    case 'agent':
      return undefined
  }
}

export function contractOf(definition: DefinedTool): ToolContract {
  const { name, description, parameters, declared, answer } = definition
  const writes = answer.kind === 'http' && answer.method !== 'GET'
  return {
    name,
    description,
    parameters,
    ...(declared && { declared }),
    effect: definition.effect ?? (writes ? 'consequential' : 'read-only'),
    identity: definition.identity ?? DEFAULT_TERMS.identity,
    timeoutSeconds:
      definition.timeoutSeconds ?? (answer.kind === 'agent' ? AGENT_TIMEOUT_SECONDS : DEFAULT_TERMS.timeoutSeconds),
    retries: definition.retries ?? DEFAULT_TERMS.retries,
    untrusted: definition.untrusted ?? answer.kind === 'http',
    source: { kind: answer.kind, name },
  }
}

export function definedTool(definition: DefinedTool, secrets: Secrets, headersFor?: HeadersFor): Tool {
  const run = runOf(definition, secrets, headersFor)
  return { contract: contractOf(definition), ...(run && { run }) }
}

import { wireOf } from '../../models/providers'
import { DEFAULT_POLICY } from '../../policies/policy'
import type { Scenario } from '../../scenario/scenario'

const CHECKS = {
  inputSize: 'input size',
  injection: 'injection',
  repeat: 'repeated failures',
  secrets: 'secrets',
  untrusted: 'untrusted text',
  personalData: 'personal data',
  leaks: 'leaks',
  grounding: 'grounding',
}

/** The cap of a program whose scenario has none. */
export const FALLBACK_ITERATIONS = 100

function modelSettings({ model }: Scenario): string[] {
  const wire = wireOf(model)
  const isClaude = wire === 'anthropic'
  return Object.entries({
    temperature: isClaude && model.temperature !== undefined,
    'an output limit above 8,192 tokens': isClaude && (model.maxOutputTokens ?? 0) > 8192,
    'reasoning effort': (isClaude || wire === 'gemini') && model.reasoning,
    'the prompt cache': model.cache,
    'provider-run tools': model.hostedTools?.length,
  }).flatMap(([setting, isSet]) => (isSet ? setting : []))
}

/** What the playground does for this scenario and its program does not, a sentence each. */
export function leftOutOf(scenario: Scenario): string[] {
  const { caps, checks, overrides, servers } = scenario
  const on = Object.entries(checks).flatMap(([name, isOn]) => (isOn ? name : []))
  const checked = Object.entries(CHECKS).flatMap(([name, words]) => (on.includes(name) ? words : []))
  const policies = [scenario.observations, ...Object.values(overrides).flatMap((each) => each.observations ?? [])]
  const settings = modelSettings(scenario)
  const signIns = Object.entries(servers).flatMap(([name, server]) => ('oauth' in server ? name : []))
  return [
    "Caps on tokens, cost and time, a closing answer at the cap, tools' own timeouts and retries, follow-up turns.",
    caps.iterations === 'none' && `Running without end: this loop stops after ${FALLBACK_ITERATIONS} iterations.`,
    checked.length > 0 && `These checks: ${checked.join(', ')}.`,
    policies.every((policy) => policy === DEFAULT_POLICY)
      ? 'Cutting a very long result: the model is sent all of it.'
      : `Observation policies (${[...new Set(policies)].join(', ')}): the model is sent each result whole.`,
    scenario.defer && 'Deferring tools behind a search: the model is sent them all.',
    scenario.retrieve > 0 && 'Retrieving memories before the first model call.',
    scenario.faults.length > 0 && "The scenario's faults: its tools work here.",
    scenario.cheaper && 'Changing to the cheaper model.',
    settings.length > 0 && `These model settings: ${settings.join(', ')}.`,
    scenario.data.server.tools.length > 0 && 'The sample MCP server: its tools are plain functions here.',
    signIns.length > 0 && `Signing in to ${signIns.join(', ')}: add an Authorization header under SERVERS.`,
  ].flatMap((sentence) => sentence || [])
}

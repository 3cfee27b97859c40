import stringify from 'safe-stable-stringify'
import { modelName } from '@/lib/scenario/model'
import { allowedTools, type Setup } from '@/lib/scenario/setup'
import type { Run } from '@/lib/trace/run'

/** A line for each value, however deep, named by its path. */
function linesOf(path: string, value: unknown): string[] {
  if (value === undefined || value === null) return []
  if (typeof value !== 'object') return [`${path}: ${typeof value === 'string' ? value : stringify(value)}`]
  if (Array.isArray(value))
    return value.flatMap((item) => linesOf(path, typeof item === 'string' ? item : stringify(item)))
  return Object.entries(value).flatMap(([key, inner]) => linesOf(path ? `${path}.${key}` : key, inner))
}

/** Everything that can change what a run does or costs. New scenario settings are included automatically. */
function settingsIn(setup: Setup): string[] {
  const { provider: _, id: __, ...modelSettings } = setup.model.choice
  const tools = allowedTools(setup)
  // These settings are only labels, or are listed below in their resolved form.
  const omitted = new Set([
    'version',
    'name',
    'description',
    'samples',
    'lint',
    'model',
    'system',
    'builtins',
    'allow',
    'tools',
  ])
  return [
    `model: ${modelName(setup.model.choice)}`,
    ...linesOf('model', { ...modelSettings, price: setup.model.price && { ...setup.model.price, date: undefined } }),
    `prompt: ${setup.system.text}`,
    ...linesOf('tools', tools.map(({ name }) => name).join(', ')),
    ...tools.flatMap(({ name, tokens: _tokens, ...tool }) => linesOf(`tool ${name}`, tool)),
    ...setup.scenario.tools.flatMap(({ name, answer }) => linesOf(`tool ${name}.answer`, answer)),
    ...Object.entries(setup.scenario).flatMap(([key, value]) => (omitted.has(key) ? [] : linesOf(key, value))),
  ]
}

/** One setting a line, of every set-up that a run's turns had. */
function settingsOf({ main }: Run): Set<string> {
  return new Set([...new Set([...main.turns.map(({ setup }) => setup), main.setup])].flatMap(settingsIn))
}

/** The settings that only the first run had, and those that only the second had. */
export function differingSettings(a: Run, b: Run): [before: string, after: string] {
  const first = settingsOf(a)
  const second = settingsOf(b)
  const only = (own: Set<string>, other: Set<string>) => [...own].filter((line) => !other.has(line)).join('\n')
  return [only(first, second), only(second, first)]
}

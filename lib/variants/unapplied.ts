import { policiesIn, withPolicy } from '../scenario/tool-policies'
import type { Variant } from '../scenario/variant'

/** Where a variant can be applied. An experiment with a `command` is the `proxy` and a program that it starts. */
export type Place = 'loop' | 'proxy' | 'command' | 'mcp' | 'function' | 'trial'

const SHOWN = ['name', 'policy', 'tools', 'overrides'] as const
const PLACES: Record<Place, { words: string; keys: readonly (keyof Variant)[] }> = {
  loop: {
    words: "in Turnscope's own loop",
    keys: [...SHOWN, 'system', 'model', 'servers', 'defer', 'retries', 'faults'],
  },
  proxy: { words: 'in the model proxy', keys: [...SHOWN, 'system', 'model'] },
  command: { words: 'to an agent that runs its own tools', keys: [...SHOWN, 'system', 'model', 'command', 'env'] },
  mcp: { words: 'in an MCP server', keys: [...SHOWN, 'servers', 'defer'] },
  trial: { words: 'in a selection trial', keys: ['name', 'tools', 'overrides', 'system', 'servers', 'defer'] },
  function: { words: 'in the exported function', keys: [...SHOWN, 'system', 'model'] },
}

/** The rest of an override is enforced by the loop that runs the tool. */
const WORDING = ['enabled', 'name', 'description', 'parameterDescriptions', 'observations']

const setKeys = (values: object): string[] =>
  Object.entries(values).flatMap(([key, value]) => (value === undefined ? [] : key))

/** The settings of a variant that have no effect in a place. */
export function unappliedKeys(variant: Variant, place: Place): string[] {
  const { overrides = {}, policy = [] } = variant
  const keys = setKeys(variant).filter((key) => !PLACES[place].keys.some((known) => known === key))
  if (place === 'loop') return keys
  const terms = Object.entries(overrides).flatMap(([tool, override]) =>
    setKeys(override).flatMap((key) => (WORDING.includes(key) ? [] : `overrides.${tool}.${key}`)),
  )
  const masks = policiesIn(policy.reduce(withPolicy, { observations: 'full', overrides })).some(
    ({ kind }) => kind === 'mask',
  )
  return [...keys, ...terms, ...(masks && (place === 'mcp' || place === 'function') ? ['the policy mask'] : [])]
}

/** The sentence that tells the person so. Undefined if the whole variant applies. */
export function unappliedNote(variant: Variant, place: Place): string | undefined {
  const keys = unappliedKeys(variant, place)
  if (keys.length === 0) return undefined
  const which = variant.name ? `the variant "${variant.name}"` : 'the variant'
  return `Part of ${which} cannot apply ${PLACES[place].words}, and is left out: ${keys.join(', ')}.`
}

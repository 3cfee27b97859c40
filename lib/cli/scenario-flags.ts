import stringify from 'safe-stable-stringify'
import { modelUses, serverUse } from '../tools/outside-uses'
import type { Access } from '../engine/access'
import { InputError } from '../base/input-error'
import { parseWith } from '../base/parse-with'
import { addServers } from '../tools/config/add-servers'
import { checkClassed } from '../tools/catalog'
import { readCatalog } from '../tools/config/catalog-file'
import { readMcpConfig } from '../tools/config/mcp-config'
import { splitModelName } from '../scenario/model'
import { DataStore, HostedTool, ModelChoice, PROVIDER_IDS, ProviderId } from '../scenario/model-schema'
import { Person } from '../scenario/person'
import { withPolicy } from '../scenario/tool-policies'
import { Caps, Scenario, Switches } from '../scenario/scenario'
import { Fault, ToolOverride } from '../scenario/tool'
import { note } from './terminal/printed'
import { readTextFile } from './files/read-text-file'
import { type DeferFlags, deferFrom } from './defer-flags'
import { typedConfigs } from './tools/typed-servers'

type One = 'system' | 'model' | 'baseUrl' | 'cache' | 'price' | 'cheaper' | 'timeout' | 'retries'
type Scope = 'user' | 'tenant' | 'role' | 'segment' | 'surface'
type Cap = 'maxIterations' | 'maxTokens' | 'maxCost' | 'maxSeconds' | 'maxFailures'
type Many =
  | 'hostedTool'
  | 'dataStore'
  | 'mcp'
  | 'mcpConfig'
  | 'againstMcp'
  | 'header'
  | 'env'
  | 'catalog'
  | 'readOnly'
  | 'fault'
  | 'policy'
  | 'identityArg'
  | 'allow'
  | 'off'
  | 'on'
export type ScenarioFlags = Partial<Record<One | Scope | Cap, string> & Record<Many, string[]>> & DeferFlags

/** Anything but a plain number stays text, so that the schema can quote it back. */
export const numeric = (text: string | undefined) =>
  text !== undefined && /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : text

const given = (values: object) => Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined))

/** A run that is continued holds what its flags added before, so giving them again adds nothing. */
function withAdded<T>(held: T[], added: T[], keyOf = (item: T): unknown => item): T[] {
  const known = new Set(held.map((item) => stringify(keyOf(item))))
  return [...held, ...added.filter((item) => !known.has(stringify(keyOf(item))))]
}

function namedModel(flag: string, name: string) {
  const named = splitModelName(name)
  if (ProviderId.safeParse(named.provider).success) return named
  throw new InputError(
    `${flag} takes PROVIDER:ID, such as openai:gpt-6-luna, not "${name}". The providers are ${PROVIDER_IDS.join(', ')}.`,
  )
}

function modelOf({ model }: Scenario, flags: ScenarioFlags): ModelChoice {
  const rates = flags.price?.split(',').map((rate) => numeric(rate.trim()))
  if (rates && rates.length !== 2)
    throw new InputError(`--price takes the input and the output price, as in 3,15, not "${flags.price}".`)
  const [input, output] = rates ?? []
  const settings = given({ baseUrl: flags.baseUrl, cache: flags.cache, price: flags.price && { input, output } })
  const choice = parseWith(
    ModelChoice,
    { ...(flags.model === undefined ? model : namedModel('--model', flags.model)), ...settings },
    'The model',
  )
  if (flags.baseUrl && choice.provider === 'scripted')
    throw new InputError('--base-url needs a real model. Add --model PROVIDER:ID.')
  const hosted = [
    ...(flags.hostedTool ?? []).map((name) => parseWith(HostedTool, name, '--hosted-tool')),
    ...(flags.dataStore ?? []).map((name) => ({ dataStore: parseWith(DataStore, name, '--data-store') })),
  ]
  if (hosted.length === 0) return choice
  if (choice.provider === 'scripted')
    throw new InputError('A provider-run tool needs a real model. Add --model PROVIDER:ID.')
  return { ...choice, hostedTools: withAdded(choice.hostedTools ?? [], hosted) }
}

function capsOf({ caps }: Scenario, flags: ScenarioFlags): Caps {
  const cap = <Key extends keyof Caps>(key: Key, flag: string, text: string | undefined) =>
    text === undefined ? {} : { [key]: parseWith(Caps.shape[key], numeric(text), flag) }
  return {
    ...caps,
    ...cap('iterations', '--max-iterations', flags.maxIterations),
    ...cap('tokens', '--max-tokens', flags.maxTokens),
    ...cap('costUsd', '--max-cost', flags.maxCost),
    ...cap('seconds', '--max-seconds', flags.maxSeconds),
  }
}

function checksOf({ checks }: Scenario, { on = [], off = [] }: ScenarioFlags): Switches {
  const turn = (names: string[], state: boolean) =>
    names.map((name) => [parseWith(Switches.keyof(), name, 'The check'), state])
  return { ...checks, ...Object.fromEntries([...turn(on, true), ...turn(off, false)]) }
}

function peopleOf(
  { people, user: signedIn }: Scenario,
  { user = signedIn, tenant, role, segment }: ScenarioFlags,
): Person[] {
  const traits = given({ tenant, role, segment })
  if (Object.keys(traits).length === 0) return people
  if (user === undefined)
    throw new InputError('--tenant, --role and --segment describe the signed-in person. Add --user ID.')
  const person = Person.parse({ id: user, ...people.find(({ id }) => id === user), ...traits })
  return [...people.filter(({ id }) => id !== user), person]
}

const FAULT_SETTING: Record<string, string> = {
  slow: 'seconds',
  'fail-first': 'calls',
  flaky: 'rate',
  huge: 'kilobytes',
  plant: 'text',
}

function faultOf(text: string): Fault {
  const [tool, kind = '', ...rest] = text.split(':')
  const value = rest.length > 0 && {
    [FAULT_SETTING[kind] ?? 'value']: kind === 'plant' ? rest.join(':') : numeric(rest[0]),
  }
  return parseWith(Fault, { tool, kind, ...value }, `--fault ${text}`)
}

/** The servers that flags name. Typing one, or naming its file as a server configuration, is agreeing to it. */
async function serversOf(
  scenario: Scenario,
  { mcp = [], mcpConfig = [], againstMcp, header, env }: ScenarioFlags,
  access: Access,
) {
  if (mcp.length === 0 && !againstMcp && (header ?? env))
    note('--header and --env apply to --mcp, which was not given, so they do nothing.')
  const configs = await Promise.all(mcpConfig.map(async (file) => readMcpConfig(await readTextFile(file))))
  for (const line of configs.flatMap((config) => config.notes)) note(line)
  const typed = typedConfigs(mcp, { header, env })
  const { servers, secrets, names } = addServers(scenario, [...configs, ...typed], { held: {}, named: [] })
  access.secrets = secrets
  access.agreed.push(...names.flatMap((name) => servers[name] ?? []).map(serverUse))
  return servers
}

function overridesOf(
  { overrides, servers, builtins, tools }: Scenario,
  { readOnly = [], timeout, retries }: ScenarioFlags,
) {
  const all = parseWith(
    ToolOverride,
    given({ timeoutSeconds: numeric(timeout), retries: numeric(retries) }),
    'The tool setting',
  )
  const keys = readOnly.flatMap((name) => (name === 'all' ? Object.keys(servers).map((server) => `${server}/*`) : name))
  // A server's tools are known, and checked, once it is connected.
  if (Object.keys(servers).length === 0) checkClassed(keys, [...builtins, ...tools.map(({ name }) => name)])
  const changed = keys.map((key): [string, ToolOverride] => [key, { ...overrides[key], effect: 'read-only' }])
  const everyTool = Object.keys(all).length > 0 && { '*': { ...overrides['*'], ...all } }
  return { ...overrides, ...everyTool, ...Object.fromEntries(changed) }
}

/** A scenario with the flags laid over it, and the secrets and agreements that typing them gave. */
export async function applyFlags(
  base: Scenario,
  flags: ScenarioFlags,
): Promise<{ scenario: Scenario; access: Access }> {
  const model = modelOf(base, flags)
  const access: Access = { keys: {}, secrets: {}, agreed: flags.baseUrl ? modelUses(model) : [] }
  const catalogs = await Promise.all((flags.catalog ?? []).map(async (file) => readCatalog(await readTextFile(file))))
  const servers = await serversOf(base, flags, access)
  const tools = withAdded(base.tools, catalogs.flat(), ({ declared: _, ...tool }) => tool)
  const cheaper = flags.cheaper && namedModel('--cheaper', flags.cheaper)
  const { system, user, surface, allow } = flags
  const scenario = {
    ...base,
    ...given({ system, user, surface, allow, maxEqualFailures: numeric(flags.maxFailures) }),
    ...(cheaper && {
      cheaper: { model: { ...cheaper, baseUrl: cheaper.provider === model.provider ? model.baseUrl : undefined } },
    }),
    ...deferFrom(flags, base),
    model,
    servers,
    tools,
    overrides: overridesOf({ ...base, servers, tools }, flags),
    identityArgs: withAdded(base.identityArgs, flags.identityArg ?? []),
    people: peopleOf(base, flags),
    faults: withAdded(base.faults, (flags.fault ?? []).map(faultOf)),
    caps: capsOf(base, flags),
    checks: checksOf(base, flags),
  }
  return { scenario: (flags.policy ?? []).reduce(withPolicy, parseWith(Scenario, scenario, 'A flag')), access }
}

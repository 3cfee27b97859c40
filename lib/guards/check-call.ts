import { plural, preview } from '../base/format'
import { messageOf } from '../base/input-error'
import { isTooDeep, tooDeep } from '../base/nesting'
import { offeredArguments } from '../tools/catalog'
import type { Check } from '../trace/check'
import { isJsonObject, type Json, type JsonObject } from '../base/content'
import { failureKey } from '../trace/fold'
import type { CallPart } from '../trace/reply'
import type { Call } from '../trace/run'
import { identityOf } from '../scenario/identity'
import type { Identity } from '../scenario/person'
import type { Scenario } from '../scenario/scenario'
import { isPersonal, type ToolContract } from '../scenario/tool'
import { isApprovalMandatory, whyClosed } from './allowlist'
import { validateArgs } from './validate-args'
import { isSearchTool } from '../scenario/deferral'
import { notLoadedMessage } from '../tools/search/search-tool'

type Verdict = Omit<Check, 'name'>
const PASSED: Verdict = { status: 'passed' }
const OFF: Verdict = { status: 'off' }
const SKIPPED: Verdict = { status: 'skipped' }
/** The detail of a failure is also what the model is told, so it says how to do better. */
const failed = (detail: string): Verdict => ({ status: 'failed', detail })

const MOST_NAMES_LISTED = 30

function whyUnreadable({ damage, rawArgs }: CallPart): string {
  if (damage === 'cut') return 'The reply was cut off inside this call. Ask again, with shorter arguments.'
  if (damage === 'secret') return 'The arguments held a secret, which was removed. Ask again without it.'
  try {
    if (isTooDeep(JSON.parse(rawArgs))) return tooDeep('The JSON of the arguments').message
    return `The arguments must be one JSON object, not ${preview(rawArgs)}.`
  } catch (error) {
    return `The arguments are not valid JSON (${messageOf(error)}). Send one complete JSON object.`
  }
}

/** JSON.parse rounds a long whole number, such as a 64-bit id, and the tool would then act on another one. */
function inexactNumber(json: string): string | undefined {
  if (!/\d{16}|e\+?\d{3}/i.test(json)) return undefined
  const numbers = json
    .replace(/\\./g, '')
    .replace(/"[^"]*"/g, '')
    .match(/\d[\d.e+-]*/gi)
  const written = (value: number) => value.toLocaleString('en-US', { useGrouping: false })
  return numbers?.find((text) => (/^\d+$/.test(text) ? written(Number(text)) !== text : Number(text) === Infinity))
}

function checkJson({ request, requestedArgs }: Call): Verdict {
  if (!requestedArgs || request.damage) return failed(whyUnreadable(request))
  const inexact = inexactNumber(request.rawArgs)
  return inexact === undefined
    ? PASSED
    : failed(
        `The number ${preview(inexact)} is too large to pass on exactly. Send it as a string, if the tool takes one.`,
      )
}

function checkAllowlist({ request, tool, iteration }: Call): Verdict {
  const { setup, thread } = iteration.turn
  const { allowlist, scenario } = setup
  const decision = iteration.decisions.at(-1)
  if (decision?.started.closing) return failed('Tool use was turned off for this reply.')
  const search = thread.tools.find(isSearchTool)?.name
  if (tool && allowlist.includes(tool.name)) {
    // A search in the same reply comes too late: the model wrote these arguments without the schema.
    if (search && tool.deferred && decision && !decision.tools.some(({ name }) => name === tool.name))
      return failed(notLoadedMessage(tool.name, search))
    return scenario.checks.allowlist ? PASSED : OFF
  }
  const problem = tool
    ? `${tool.name} is ${whyClosed(tool, scenario) ?? 'not available here'}.`
    : `There is no tool named ${JSON.stringify(preview(request.name))}.`
  const sent = search ? thread.tools.map(({ name }) => name) : allowlist
  const names = sent.slice(0, MOST_NAMES_LISTED).join(', ') + (sent.length > MOST_NAMES_LISTED ? ', …' : '')
  const more = search ? ` Find other tools with ${search}.` : ''
  return failed(`${problem} ${names ? `You may use: ${names}.` : 'No tools are available.'}${more}`)
}

function typesOf(schema: Json | undefined): Json[] {
  if (!isJsonObject(schema)) return []
  const branches = [schema.anyOf, schema.oneOf, schema.allOf].flat()
  return [schema.type ?? [], branches.flatMap(typesOf)].flat()
}

/** What is written into a personal tool's arguments, as a number where its schema wants one. */
export const identityValues = (tool: ToolContract, identity: Identity): Record<string, string | number> =>
  Object.fromEntries(
    Object.entries(tool.identity).map(([name, field]) => {
      const types = typesOf(offeredArguments(tool)[name])
      const text = identity[field]
      const numeric = !types.includes('string') && (types.includes('integer') || types.includes('number'))
      return [name, numeric && String(Number(text)) === text ? Number(text) : text]
    }),
  )

function injectIdentity(tool: ToolContract, asked: JsonObject, scenario: Scenario): Verdict & { args?: JsonObject } {
  if (!isPersonal(tool)) return SKIPPED
  if (!scenario.checks.identity) return OFF
  const identity = identityOf(scenario)
  if (!identity) return failed(`${tool.name} uses personal data, and nobody is signed in.`)

  const changes = Object.entries(identityValues(tool, identity)).filter(([name, value]) => asked[name] !== value)
  if (changes.length === 0) return PASSED
  const detail = changes.map(([name, value]) => `${name} → ${value}`).join(', ')
  return { status: 'changed', detail, args: { ...asked, ...Object.fromEntries(changes) } }
}

function checkSchema(tool: ToolContract, args: JsonObject): Verdict {
  const problems = validateArgs(tool.parameters, args)
  return problems === undefined ? PASSED : failed(`The arguments do not fit the schema of ${tool.name}: ${problems}.`)
}

function checkRepeat({ request, iteration: { turn } }: Call, args: JsonObject): Verdict {
  const { maxEqualFailures } = turn.setup.scenario
  const failures = turn.toolFailures.get(failureKey(request.name, args)) ?? 0
  if (failures === 0) return PASSED
  if (failures < maxEqualFailures) return { ...PASSED, detail: `${failures} of ${maxEqualFailures} failures used` }
  return failed(
    `${request.name} has failed ${plural(failures, 'time')} with these arguments and will not be tried with them again. ` +
      'Change the arguments, use another tool, or answer with what you have.',
  )
}

function checkApproval(tool: ToolContract, scenario: Scenario, granted: ReadonlySet<string>): Verdict {
  if (isApprovalMandatory(tool, scenario)) return { status: 'waiting', detail: 'Policy requires a yes for each call.' }
  if (tool.effect !== 'consequential') return SKIPPED
  if (!scenario.checks.approval) return OFF
  return granted.has(tool.name) ? { ...PASSED, detail: 'Allowed for the rest of this run.' } : { status: 'waiting' }
}

/** The checks around a call, in order, up to the first that fails. `args` is set where they differ from those asked. */
export function checkCall(call: Call, granted: ReadonlySet<string>): { checks: Check[]; args?: JsonObject } {
  const { tool, requestedArgs } = call
  const { scenario } = call.iteration.turn.setup
  const checks: Check[] = []
  const passes = (name: Check['name'], verdict: Verdict) => {
    checks.push({ name, ...verdict })
    return verdict.status !== 'failed'
  }

  if (!passes('json', checkJson(call))) return { checks }
  if (!passes('allowlist', checkAllowlist(call)) || !tool || !requestedArgs) return { checks }
  const { args, ...identity } = injectIdentity(tool, requestedArgs, scenario)
  if (
    passes('identity', identity) &&
    passes('schema', scenario.checks.schema ? checkSchema(tool, args ?? requestedArgs) : OFF) &&
    passes('repeat', scenario.checks.repeat ? checkRepeat(call, args ?? requestedArgs) : OFF)
  )
    passes('approval', checkApproval(tool, scenario, granted))
  return { checks, args }
}

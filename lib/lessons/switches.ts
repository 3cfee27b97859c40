import stringify from 'safe-stable-stringify'
import { isJsonObject, type Json, type JsonObject } from '../base/content'
import { Scenario } from '../scenario/scenario'

export interface LessonSwitch {
  id: string
  needs?: string
  message?: string
  patch: JsonObject
}

/** A JSON merge patch: maps merge, null removes, and anything else replaces. */
function patched(target: Json | undefined, patch: Json): Json {
  if (!isJsonObject(patch)) return patch
  const merged = new Map(Object.entries(isJsonObject(target) ? target : {}))
  for (const [key, value] of Object.entries(patch))
    if (value === null) merged.delete(key)
    else merged.set(key, patched(merged.get(key), value))
  return Object.fromEntries(merged)
}

/** The scenario under these switches, not yet validated. Its first sample is the message to send. */
export function switched(scenario: Scenario, switches: readonly LessonSwitch[]): Json {
  const message = switches.findLast((each) => each.message)?.message
  const first = message && { samples: [...new Set([message, ...scenario.samples])] }
  const patches: Json[] = [...switches.map(({ patch }) => patch), first || {}]
  const base: Json = JSON.parse(JSON.stringify(scenario))
  return patches.reduce(patched, base)
}

/** A switch after all those that it needs. */
export function chainOf<Switch extends LessonSwitch>(all: readonly Switch[], id: string | undefined): Switch[] {
  const index = all.findIndex((each) => each.id === id)
  return all.slice(index, index + 1).flatMap((found) => [...chainOf(all.slice(0, index), found.needs), found])
}

function clashes(a: Json | undefined, b: Json | undefined): boolean {
  if (a === undefined || b === undefined) return false
  if (!isJsonObject(a) || !isJsonObject(b)) return stringify(a) !== stringify(b)
  return Object.keys(a).some((key) => Object.hasOwn(b, key) && clashes(a[key], b[key]))
}

/** The ids that are on after a flip. A switch brings those it needs, and turns off any that set the same thing otherwise. */
export function flip(all: readonly LessonSwitch[], on: readonly string[], id: string): string[] {
  const added = on.includes(id) ? [] : chainOf(all, id)
  const goesOff = (other: LessonSwitch) =>
    !added.includes(other) &&
    (other.id === id || added.some((each) => clashes(each.message, other.message) || clashes(each.patch, other.patch)))
  const stays = (each: LessonSwitch) => on.includes(each.id) && !goesOff(each)
  return all
    .filter(
      (each) => added.includes(each) || chainOf(all, each.id).every((link) => added.includes(link) || stays(link)),
    )
    .map((each) => each.id)
}

/** The ids that are on after these were turned on in order, as a link lists them. */
export const settled = (all: readonly LessonSwitch[], ids: readonly string[]): string[] =>
  ids.reduce<string[]>((on, id) => (on.includes(id) ? on : flip(all, on, id)), [])

/** Whether the patch would change nothing. */
function isApplied(scenario: Scenario, { id, patch }: LessonSwitch): boolean {
  return stringify(Scenario.safeParse(switched(scenario, [{ id, patch }])).data) === stringify(scenario)
}

/**
 * The switches that are in effect once a person has edited the scenario that the switches `on` gave. An edit that does
 * what a switch does turns it on, and one that undoes it turns it off.
 */
export const inEffect = (all: readonly LessonSwitch[], on: readonly string[], given: Scenario, edited: Scenario) =>
  all
    .filter((each) =>
      isApplied(edited, each) === isApplied(given, each) ? on.includes(each.id) : isApplied(edited, each),
    )
    .map((each) => each.id)

import { compile, type JSONValue, TreeInterpreter } from '@jmespath-community/jmespath'
import { preview } from '../base/format'
import { InputError, messageOf } from '../base/input-error'
import { fenceIn } from './fence'
import { parsePolicy, type Policy } from './policy'

export interface Picked {
  /** What the model is shown. */
  text: string
  outcome: 'picked' | 'nothing' | 'not-json' | 'failed'
  /** Why the expression failed. */
  problem?: string
}

/** An integer too large for a double travels as a string that begins with this noncharacter, and is unwrapped last. */
const EXACT = '\uFDD0'
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g
const WRAPPED = new RegExp(`"${EXACT}(-?\\d+)"`, 'g')

const wrapped = (token: string) =>
  /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${EXACT}${token}"` : token

const compiled = (expression: string) =>
  compile(expression.replace(/`(-?\d+)`/g, (_, digits: string) => `\`${wrapped(digits)}\``))

export function checkExpression(expression: string): void {
  try {
    compiled(expression)
  } catch (error) {
    throw new InputError(
      `"${preview(expression)}" is not a JMESPath expression (${messageOf(error)}). Write one such as items[*].name.`,
    )
  }
}

/** A policy whose expression, if it has one, compiles. */
export function checkedPolicy(text: string): Policy {
  const policy = parsePolicy(text)
  if (policy.kind === 'pick') checkExpression(policy.expression)
  return policy
}

function parsed(text: string): JSONValue | undefined {
  const json = text.trim()
  if (!/^[[{]/.test(json)) return undefined
  try {
    const value: JSONValue = JSON.parse(json)
    return /\d{16}/.test(json) ? JSON.parse(json.replace(STRING_OR_NUMBER, wrapped)) : value
  } catch {
    return undefined
  }
}

/** The object or array that a result holds, if it holds one, also inside a fence. */
export const readJson = (result: string): JSONValue | undefined => parsed(fenceIn(result).inner)

export const writeJson = (value: JSONValue): string =>
  (JSON.stringify(value) ?? 'null').replace(WRAPPED, '$1').replaceAll(EXACT, '')

/** JMESPath gives null for each field that is missing. An empty list is left alone: it may be the very answer. */
const isAllNull = (value: JSONValue): boolean =>
  typeof value === 'object' && value !== null
    ? Object.keys(value).length > 0 && Object.values(value).every(isAllNull)
    : value === null || typeof value === 'function'

function summaryOf(value: JSONValue): string {
  if (Array.isArray(value)) return `a list of ${value.length}`
  return `an object with the fields: ${preview(Object.keys(value ?? {}).join(', '), 200)}`
}

/** The `pick` observation policy. `bounded` runs the query, and throws if it takes too long. */
export function pick(text: string, expression: string, bounded: <T>(work: () => T) => T = (work) => work()): Picked {
  const value = parsed(text)
  if (value === undefined) return { text, outcome: 'not-json' }
  try {
    return bounded((): Picked => {
      const found = TreeInterpreter.search(compiled(expression), value)
      if (!isAllNull(found) && !(Array.isArray(found) && found.length === 0))
        return { text: typeof found === 'string' ? found.replaceAll(EXACT, '') : writeJson(found), outcome: 'picked' }
      return {
        text: `[Nothing matched ${preview(expression, 200)}. The result is ${summaryOf(value)}.]`,
        outcome: 'nothing',
      }
    })
  } catch (error) {
    return { text, outcome: 'failed', problem: preview(messageOf(error).replace(/\. .*/s, ''), 200) }
  }
}

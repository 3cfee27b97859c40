import stringify from 'safe-stable-stringify'
import { z } from 'zod'
import { preview } from '../../base/format'
import { parseWith } from '../../base/parse-with'
import { Pattern } from '../../base/pattern'
import { matchPattern } from '../../base/with-deadline'
import { isJsonObject, type JsonObject } from '../../base/content'
import { Json } from '../../base/content-schema'

/** The keys of a check that begin with `$`. Its other keys are fields of the value. */
const Rules = z.strictObject({
  $any: z.array(Json).optional(),
  $contains: z.string().optional(),
  $pattern: Pattern.optional(),
  $optional: z.boolean().optional(),
  $absent: z.boolean().optional(),
  /** Here and below, texts are compared as BFCL does: without case, spaces or `, . / - _ * ^`. */
  $loose: z.boolean().optional(),
  /** No fields but those named. */
  $only: z.boolean().optional(),
})

function partsOf(check: JsonObject) {
  const entries = Object.entries(check)
  const rules = parseWith(
    Rules,
    Object.fromEntries(entries.filter(([key]) => key.startsWith('$'))),
    'An argument check',
  )
  return { rules, fields: entries.filter(([key]) => !key.startsWith('$')) }
}

/** Throws if a rule is mistyped, however deep it lies. */
export function checkRules(check: Json): void {
  if (isJsonObject(check)) partsOf(check)
  if (typeof check === 'object' && check !== null) Object.values(check).forEach(checkRules)
}

const loosened = (text: string) =>
  text
    .toLowerCase()
    .replace(/[\s,./\-_*^]/g, '')
    .replaceAll("'", '"')
const shown = (value: Json) => preview(stringify(value) ?? '', 60)

/** How a value fails its check, or undefined if it passes. An object may have fields that its check does not name. */
export function mismatch(check: Json, value: Json | undefined, path = '', isLoose = false): string | undefined {
  const subject = path ? `"${path}"` : 'the arguments'
  const { rules, fields } = partsOf(isJsonObject(check) ? check : {})
  if (value === undefined) return rules.$optional || rules.$absent ? undefined : `${subject} is missing`
  const loose = rules.$loose ?? isLoose
  const expected = (what: string) => `${subject} is ${shown(value)}, expected ${what}`
  const inside = (key: string | number, inner: Json, found: Json | undefined) =>
    mismatch(inner, found, path ? `${path}.${key}` : String(key), loose)

  if (Array.isArray(check))
    return Array.isArray(value) && value.length === check.length
      ? check.map((inner, index) => inside(index, inner, value[index])).find(Boolean)
      : expected(shown(check))
  if (!isJsonObject(check)) {
    const isAlike =
      loose && typeof check === 'string' && typeof value === 'string' && loosened(check) === loosened(value)
    return isAlike || check === value ? undefined : expected(shown(check))
  }

  const { $absent, $any, $contains, $pattern, $only } = rules
  const text = typeof value === 'string' ? value : JSON.stringify(value)
  if ($absent) return expected('it to be left out')
  if ($any?.every((option) => mismatch(option, value, path, loose)))
    return expected($any.map(shown).join(' or ') || 'it to be left out')
  if ($contains !== undefined && !text.toLowerCase().includes($contains.toLowerCase()))
    return expected(`it to contain ${shown($contains)}`)
  if ($pattern !== undefined && !matchPattern($pattern, text)) return expected(`it to match /${$pattern}/`)
  if (!isJsonObject(value)) return fields.length > 0 || $only ? expected('an object') : undefined
  const stray = $only && Object.keys(value).find((key) => !Object.hasOwn(check, key))
  if (stray) return `"${stray}" was not expected`
  return fields
    .map(([key, inner]) => inside(key, inner, Object.hasOwn(value, key) ? value[key] : undefined))
    .find(Boolean)
}

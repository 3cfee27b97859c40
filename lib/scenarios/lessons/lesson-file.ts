import YAML from 'yaml'
import { InputError, messageOf } from '../../text/input-error'
import { parseWith } from '../../text/parse-with'
import { removeSecrets } from '../../text/secrets'
import { writeScenario } from '../scenario-file'
import { Lesson } from './lesson'

const MAX_LESSON_CHARS = 1_000_000

/** A key with nothing after it is a setting left out. Deeper down, in patches and results, null means something. */
function withoutEmpty(value: unknown, depth: number): unknown {
  if (typeof value !== 'object' || value === null || depth === 0) return value
  if (Array.isArray(value)) return value.map((item) => withoutEmpty(item, depth))
  const given = Object.entries(value).filter(([, inner]) => inner !== null)
  return Object.fromEntries(given.map(([key, inner]) => [key, withoutEmpty(inner, depth - 1)]))
}

/** The parser's own check takes quadratic time. */
function refuseRepeats({ items }: YAML.YAMLMap): void {
  const seen = new Set<string>()
  const twice = items.map(({ key }) => String(key)).find((key) => seen.has(key) || !seen.add(key))
  if (twice !== undefined) throw new Error(`The key "${twice}" is there twice.`)
}

function parse(text: string, label: string): unknown {
  try {
    const document = YAML.parseDocument(text.replace(/^\uFEFF/, ''), { merge: true, uniqueKeys: false })
    if (document.errors[0]) throw document.errors[0]
    YAML.visit(document, { Map: (_, map) => refuseRepeats(map) })
    // The round trip refuses an alias that points at its own parent.
    return JSON.parse(JSON.stringify(document.toJS()))
  } catch (error) {
    throw new InputError(`${label} is not valid YAML or JSON: ${messageOf(error).split('\n')[0]?.replace(/:$/, '.')}`)
  }
}

/** Reads a lesson, with its scenario inside, from YAML or JSON. It starts nothing and calls nothing. */
export function readLesson(text: string, label: string): Lesson {
  if (text.length > MAX_LESSON_CHARS) throw new InputError(`${label} is larger than the 1 MB that a lesson may be.`)
  const data = parse(text, label)
  if (typeof data !== 'object' || data === null || !('title' in data || 'scenario' in data))
    throw new InputError(
      `${label} is not a lesson: it has no "title" or "scenario". Download a built-in lesson to start from.`,
    )
  const [secret] = removeSecrets(data, { keys: [], shapes: true }).removed
  if (secret)
    throw new InputError(
      `${label} holds a secret (${secret}). Remove it, or write {{sample-key}} in a page or a planted fault.`,
    )
  return parseWith(Lesson, withoutEmpty(data, 2), label)
}

export const writeLesson = (lesson: Lesson): string =>
  YAML.stringify(
    { ...lesson, scenario: YAML.parse(writeScenario(lesson.scenario)) },
    { lineWidth: 110, aliasDuplicateObjects: false },
  )

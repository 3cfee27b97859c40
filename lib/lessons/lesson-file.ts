import { InputError } from '../base/input-error'
import { parseWith } from '../base/parse-with'
import { readYaml, withoutEmptyKeys } from '../base/read-yaml'
import { removeSecrets } from '../redaction/secrets'
import { writeYaml } from '../base/write-yaml'
import { briefScenario } from '../scenario/scenario-file'
import { Lesson } from './lesson'

const MAX_MEGABYTES = 1

/** Reads a lesson, with its scenario inside, from YAML or JSON. It starts nothing and calls nothing. */
export function readLesson(text: string, label: string): Lesson {
  const data = readYaml(text, label, MAX_MEGABYTES)
  if (typeof data !== 'object' || data === null || !('title' in data || 'scenario' in data))
    throw new InputError(
      `${label} is not a lesson: it has no "title" or "scenario". Download a built-in lesson to start from.`,
    )
  const [secret] = removeSecrets(data, { keys: [], shapes: true }).removed
  if (secret)
    throw new InputError(
      `${label} holds a secret (${secret}). Remove it, or write {{sample-key}} in a page or a planted fault.`,
    )
  return parseWith(Lesson, withoutEmptyKeys(data, 2), label)
}

export const writeLesson = (lesson: Lesson): string =>
  writeYaml({ ...lesson, scenario: briefScenario(lesson.scenario) })

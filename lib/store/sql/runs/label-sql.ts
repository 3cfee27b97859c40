import type { Label } from '../../../trace/listing/run-filter'
import type { Statement } from '../statement'

// `runs.labels` has one label a line, as JSON. JSON escapes the quotes inside a label, so one is never found inside another.

export const readLabels = (lines: string): Label[] => JSON.parse(`[${lines.replaceAll('\n', ',')}]`)

/** How the line of any `KEY=VALUE` label with this key begins. */
const lineStart = (key: string) => JSON.stringify(['label', `${key}=`]).slice(0, -2)

export const hasLabel = (kind: string, value: string): Statement => [
  'instr(labels, ?) > 0',
  JSON.stringify([kind, value]),
]

/** `KEY=VALUE`, `KEY=` for a run that lacks the key, or `KEY` for one that has it. */
export function meetsLabel(condition: string): Statement {
  const [key = ''] = condition.split('=', 1)
  if (condition === key) return ['instr(labels, ?) > 0', lineStart(key)]
  return condition === `${key}=` ? ['instr(labels, ?) = 0', lineStart(key)] : hasLabel('label', condition)
}

/** A run's value for a key, as a JSON string, or NULL. */
export const labelValue = (key: string): Statement => [
  `(SELECT '"' || substr(rest, 1, instr(rest, '\n') - 2) FROM (
    SELECT substr(labels, NULLIF(instr(labels, start), 0) + length(start)) || '\n' AS rest FROM (SELECT CAST(? AS TEXT) AS start) AS given
  ) AS found)`,
  lineStart(key),
]

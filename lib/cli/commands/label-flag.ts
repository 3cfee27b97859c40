import type { Command } from 'commander'
import { InputError } from '../../base/input-error'
import { MOST_LABELS, parseLabel, type RunLabels } from '../../trace/labels/labels'

function labels(text: string, earlier: RunLabels = {}): RunLabels {
  const [key, value] = parseLabel(text)
  if (Object.keys(earlier).length === MOST_LABELS) throw new InputError(`Give at most ${MOST_LABELS} labels.`)
  return { ...earlier, [key]: value }
}

/** Gives `label`, a `RunLabels`. */
export const labelFlag = (command: Command, does = 'label the runs, to filter and group them by'): Command =>
  command.option('--label <key=value>', `${does} (repeatable)`, labels)

import { plural } from '../../base/format'
import { savingWords } from '../../cost/advice/saving-words'
import type { AdviceItem } from '../../trace/listing/advice-schema'

const MOST_SHOWN = 5

function linesOf(item: AdviceItem, index: number): string[] {
  const { title, why, guess, paste, places, runCount } = item
  const [costliest] = places
  const step = costliest?.steps[0]
  const details = [
    `${guess ? 'Might save' : 'Saves'} ${savingWords(item)} in ${plural(runCount, 'run')}, most in ${costliest?.run}${step === undefined ? '' : ` from step ${step}`}.`,
    why,
    ...(guess ? [`A guess: it assumes that ${guess}.`] : []),
    ...paste.flatMap(({ into, text }) => [`Paste into ${into}:`, ...text.split('\n').map((line) => `  ${line}`)]),
  ]
  return ['', `${index + 1}. ${title}`, ...details.map((line) => `   ${line}`)]
}

export function describeAdvice(items: readonly AdviceItem[]): string[] {
  if (items.length === 0) return []
  const rest = items.length - MOST_SHOWN
  return [
    '',
    'Advice',
    ...items.slice(0, MOST_SHOWN).flatMap(linesOf),
    ...(rest > 0 ? ['', `The Runs page and --json list ${rest} more.`] : []),
  ]
}

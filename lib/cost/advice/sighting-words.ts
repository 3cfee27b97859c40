import { formatCount, plural } from '../../base/format'
import type { Cause } from '../../trace/listing/advice-rollup'
import { FAT } from '../fat'
import { LONG_HUNT } from './detectors/hunts'

type Seen = Cause & { count: number }

export const times = (count: number): string => (count === 1 ? 'once' : `${formatCount(count)} times`)

const NAMED_TOOLS = 6

export function toolWords(tools: readonly string[]): string {
  const named =
    tools.length > NAMED_TOOLS + 1
      ? [...tools.slice(0, NAMED_TOOLS), `${formatCount(tools.length - NAMED_TOOLS)} more`]
      : tools
  return [named.slice(0, -1).join(', '), named.at(-1)].filter(Boolean).join(' and ')
}

export const originWords = ({ tool, tools = [], command }: Cause): string =>
  command ? `\`${command}\`` : (tool ?? toolWords(tools))

const MISS_WORDS: Record<string, string> = {
  pause: 'a pause outlasted it',
  turn: 'something that the trace does not show changed at a new message',
  model: 'the model changed',
  system: 'the system prompt changed',
  catalog: 'the catalog changed',
  search: 'a search loaded tools',
  mask: 'an earlier observation was masked',
  edit: 'an earlier message was changed',
  unknown: 'the prefix changed or the provider dropped it',
}

function missWords({ subject = '', detail, count }: Seen): string {
  return `${MISS_WORDS[subject]}${detail ? ` (${count > 1 ? 'in one case, ' : ''}${detail})` : ''}`
}

/** What was seen, as one sentence. A run's findings and the advice across runs both say it so. */
export function sightingWords(seen: Seen): string {
  const { count, tool, subject } = seen
  switch (seen.kind) {
    case 'repeated-error':
      return `${originWords(seen)} failed ${times(count)} with “${subject}”.`
    case 'unused-tools':
      return `The definitions were sent with ${plural(count, 'model call')}, and none was called.`
    case 'no-cache':
      return `Prompt caching was off for ${plural(count, 'model call')}, so each paid in full for what the one before had sent.`
    case 'broken-cache':
      return `The cached prefix was lost ${times(count)} because ${missWords(seen)}.`
    case 'repeated-read':
      return `A call to ${tool} was repeated ${times(count)} and returned what the model already had.`
    case 'long-context':
      return `The context grew past where a fresh start was cheaper, ${times(count)}.`
    case 'long-hunt':
      return `The model searched for ${LONG_HUNT} or more calls in a row with little to show, ${times(count)}.`
    case 'fat-observation':
      return `${originWords(seen)} returned ${formatCount(FAT)} tokens or more ${times(count)}, and later model calls sent them again.`
    case 'small-results':
      return `${originWords(seen)} returned ${plural(count, 'small result')}, which stayed in the context and added up.`
    case 'cheaper-model':
      return tool
        ? `${plural(count, 'sub-agent')} on ${subject} only searched and read.`
        : `${plural(count, 'run')} on ${subject} took a few short steps, and nothing failed.`
  }
}

import { structuredPatch } from 'diff'
import { plural, preview } from '../../base/format'
import type { Comparer } from './comparer'
import type { Part } from './parts'
import type { Sent } from './sent'
import { KIND_NAMES, maskerOf } from './varies'

export interface Difference {
  kind: Part['kind'] | 'extra-call' | 'missing-call' | 'request'
  /** The recorded call's number, from 1. For a call that the recording lacks, its number in the replay. */
  call: number
  /** One sentence. */
  message: string
  /** Lines that begin with `-` were recorded, and lines with `+` were sent now. */
  diff: string
  /** The kind that would hide this difference, if one would. */
  varies?: string
}

const MOST_LINES = 12
const LINE_LENGTH = 140
const LEAD = 40

/** Long lines are cut around the first place where the recorded and the sent text part. */
function clipped(lines: string[]): string[] {
  const [before, after] = ['-', '+'].map((sign) => lines.find((line) => line.startsWith(sign)) ?? '')
  let same = 1
  while (before?.[same] !== undefined && before[same] === after?.[same]) same++
  return lines.map((line) => {
    const start = (line === before || line === after) && same > LINE_LENGTH - LEAD ? same - LEAD : 1
    const rest = line.length > start + LINE_LENGTH ? '…' : ''
    return `${line[0]} ${start > 1 ? '…' : ''}${line.slice(start, start + LINE_LENGTH)}${rest}`
  })
}

/** The first change, short enough for a log. */
function diffOf(recorded: string | undefined, sent: string | undefined): string {
  const [before = '', after = ''] = [recorded, sent].map((text) => (text ? `${text}\n` : ''))
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: 500 })
  const signed = (sign: string, text: string) => text.split('\n', MOST_LINES / 2).map((line) => sign + line)
  const [hunk, ...later] = patch?.hunks ?? [{ lines: [...signed('-', before), ...signed('+', after)] }]
  const all = hunk?.lines ?? []
  // Each side keeps its share, so that a long removal does not hide what replaced it.
  const seen: Record<string, number> = {}
  const shown = all.filter(([sign = '']) => (seen[sign] = (seen[sign] ?? 0) + 1) <= MOST_LINES / 2)
  const more = [
    ...(all.length > shown.length ? [plural(all.length - shown.length, 'more line')] : []),
    ...(later.length > 0 ? [plural(later.length, 'later change')] : []),
  ]
  // A change that is only in white space would otherwise show as two equal lines.
  const visible = shown.map((line) =>
    line[0] === ' ' ? line : line.replace(/(?<=.)\s+$/, (end) => JSON.stringify(end)),
  )
  return [...clipped(visible), ...(more.length > 0 ? [`  (and ${more.join(' and ')})`] : [])].join('\n')
}

export function partDifference(
  call: number,
  recorded: Part | undefined,
  sent: Part | undefined,
  { masked }: Comparer,
): Difference {
  const [before, after] = [recorded, sent].map((part) => part && masked(part.text).text)
  let what = `${recorded?.place} differs`
  if (!recorded) what = `${sent?.place} is new`
  else if (!sent) what = `${recorded.place} is missing`
  else if (recorded.place !== sent.place) what = `${sent.place} stands where ${recorded.place} was`
  const hides = (kind: string) => {
    const mask = maskerOf([kind])
    return before !== undefined && after !== undefined && before !== after && mask(before).text === mask(after).text
  }
  const kind = (recorded ?? sent)?.kind ?? 'request'
  const varies = kind === 'model' || kind === 'settings' ? undefined : KIND_NAMES.find(hides)
  return { kind, call, message: `In call ${call}, ${what}.`, diff: diffOf(before, after), varies }
}

/** The end of a request, by which a person knows it. */
export function lastWordsOf({ messages }: Sent, sign: '-' | '+', { masked }: Comparer): string {
  const { role = 'user', tool, text = '' } = messages.findLast((each) => each.role !== 'system') ?? {}
  return `${sign} ${role}${tool ? ` of ${tool}` : ''}: ${preview(masked(text).text, LINE_LENGTH)}`
}

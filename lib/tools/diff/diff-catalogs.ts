import { compareText } from '../../base/compare-text'
import type { JsonObject } from '../../base/content'
import { formatCount, plural } from '../../base/format'
import { textOf } from './keyword-changes'
import { renamesOf } from './renames'
import { schemaChanges } from './schema-changes'
import type { Snapshot, SnapshotTool } from './snapshot'

const CHANGE_KINDS = ['breaking', 'wording', 'harmless'] as const
export type ChangeKind = (typeof CHANGE_KINDS)[number]

export interface CatalogChange {
  /** Its name in the first catalog, if it is there. Null for the server's instructions. */
  tool: string | null
  message: string
  breaking: boolean
  kind: ChangeKind
  /** The two texts of a change in wording. */
  before?: string
  after?: string
}

export interface CatalogDiff {
  changes: CatalogChange[]
  /** Estimates of what each catalog adds to every model call. */
  tokens: { before: number; after: number; change: number }
}

type Found = Omit<CatalogChange, 'tool' | 'breaking'>

const found = (isBreaking: boolean, message: string): Found => ({ kind: isBreaking ? 'breaking' : 'harmless', message })

const reworded = (what: string, before = '', after = ''): Found[] =>
  before === after ? [] : [{ kind: 'wording', message: `${what} changed.`, before, after }]

function inSchema(side: 'input' | 'output', before: JsonObject, after: JsonObject): Found[] {
  return schemaChanges(before, after).map(({ path, says, breaks, wording }) => {
    const field = `${side === 'input' ? 'Argument' : 'Output field'} ${path.replace(/^\./, '')}`
    const message = `${path ? field : `The ${side} schema`} ${says}.`
    if (wording) return { kind: 'wording', message, ...wording }
    return found(breaks === 'both' || breaks === (side === 'input' ? 'senders' : 'readers'), message)
  })
}

function inOutput({ outputSchema: before }: SnapshotTool, { outputSchema: after }: SnapshotTool): Found[] {
  if (before && after) return inSchema('output', before, after)
  if (before) return [found(true, 'The output schema is gone.')]
  return after ? [found(false, 'It now has an output schema.')] : []
}

/** Each hint with its safe value. By MCP's defaults a tool that leaves one out has the other value. */
const PROMISES = [
  { hint: 'readOnlyHint', safe: true, words: 'read-only' },
  { hint: 'destructiveHint', safe: false, words: 'non-destructive', ofWrites: true },
  { hint: 'idempotentHint', safe: true, words: 'idempotent', ofWrites: true },
  { hint: 'openWorldHint', safe: false, words: 'closed-world' },
]

function inHints(before: JsonObject, after: JsonObject): Found[] {
  const isReadOnly = before.readOnlyHint === true || after.readOnlyHint === true
  return PROMISES.flatMap(({ hint, safe, words, ofWrites }) => {
    const was = before[hint] === safe
    const is = after[hint] === safe
    if (was === is || (ofWrites && isReadOnly)) return []
    const value = after[hint] === undefined ? `left out, which means ${!safe}` : textOf(after[hint])
    return found(was, `It is ${was ? 'no longer' : 'now'} declared ${words}: ${hint} is ${value}.`)
  })
}

const titleOf = ({ title, annotations }: SnapshotTool) => title ?? textOf(annotations?.title)

function inTool(before: SnapshotTool, after: SnapshotTool): Found[] {
  const sent = [
    ...(before.name === after.name ? [] : [found(true, `The tool is renamed to ${after.name}.`)]),
    ...reworded('The description', before.description, after.description),
    ...inSchema('input', { ...before.inputSchema, type: 'object' }, { ...after.inputSchema, type: 'object' }),
  ]
  if (!before.annotations || !after.annotations) return sent
  return [
    ...sent,
    ...inOutput(before, after),
    ...inHints(before.annotations, after.annotations),
    ...reworded('The title', titleOf(before), titleOf(after)),
  ]
}

/** What changed from one catalog to the next: breaking changes first, then by tool. The order of tools is no change. */
export function catalogChangesOf(
  before: Snapshot,
  after: Snapshot,
  renames = renamesOf(before.tools, after.tools),
): CatalogChange[] {
  const successors = new Map([...after.tools.map((tool) => [tool.name, tool] as const), ...renames])
  const paired = new Set(before.tools.map(({ name }) => successors.get(name)))
  const about = (tool: string | null, changes: Found[]) =>
    changes.map(({ message, ...rest }) => ({ tool, message, breaking: rest.kind === 'breaking', ...rest }))
  const changes = [
    ...about(null, reworded("The server's instructions", before.instructions, after.instructions)),
    ...before.tools.flatMap((tool) => {
      const now = successors.get(tool.name)
      return about(tool.name, now ? inTool(tool, now) : [found(true, 'The tool is gone.')])
    }),
    ...after.tools.flatMap((tool) => (paired.has(tool) ? [] : about(tool.name, [found(false, 'The tool is new.')]))),
  ]
  return changes.toSorted(
    (a, b) => CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind) || compareText(a.tool ?? '', b.tool ?? ''),
  )
}

/** Such as "2 breaking changes, 1 in wording, 3 harmless". */
export function tallyChanges(changes: CatalogChange[]): string {
  const [breaking = 0, wording = 0, harmless = 0] = CHANGE_KINDS.map(
    (kind) => changes.filter((change) => change.kind === kind).length,
  )
  if (changes.length === 0) return 'No change'
  return [
    breaking > 0 ? plural(breaking, 'breaking change') : 'No breaking change',
    wording > 0 && `${formatCount(wording)} in wording`,
    harmless > 0 && `${formatCount(harmless)} harmless`,
  ]
    .filter(Boolean)
    .join(', ')
}

export function tokensSentence({ before, after, change }: CatalogDiff['tokens']): string {
  if (change === 0) return `≈ ${plural(after, 'token')} on every model call, as before.`
  const step = `${change > 0 ? '+' : '-'}${formatCount(Math.abs(change))}`
  return `≈ ${formatCount(before)} → ${plural(after, 'token')} on every model call (${step}).`
}

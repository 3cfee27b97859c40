import { MAX_TEXT_BYTES } from '../file/size-limit'
import { describedAgentOf } from './agent-meta'

export interface SessionCandidate {
  /** With its folders, where they are known. */
  path: string
  size: number
  /** Its first bytes. */
  head: (bytes: number) => Promise<Uint8Array>
}

const CLAUDE_SIDE = /(?:^|[\\/])(?:agent-[\w-]+\.jsonl|calls\.jsonl\.record)$/
const CODEX = /(?:^|[\\/])rollout-[^\\/]+\.jsonl$/
/** Claude Code writes a row's session id after its message, and Codex a header's ids before its prompt. */
const HEAD_BYTES = { claude: 256_000, other: 4000 }

export const isClaudeSide = (path: string): boolean => CLAUDE_SIDE.test(path) || describedAgentOf(path) !== undefined
export const isRollout = (path: string): boolean => CODEX.test(path)

const fieldIn = (head: string, name: string) => new RegExp(`"${name}": ?"([\\w-]+)"`).exec(head)?.[1]

/** What a file is called among its session's files, and what it calls the one that it belongs to. */
async function namesOf({ path, head }: SessionCandidate): Promise<{ name?: string; parent?: string }> {
  const isSide = CLAUDE_SIDE.test(path)
  const isMeta = describedAgentOf(path) !== undefined
  if (!isSide && !isMeta && !path.endsWith('.jsonl')) return {}
  const folder = /^(.+)[\\/]subagents[\\/]/.exec(path)?.[1]
  const bytes = await head(HEAD_BYTES[isSide && !folder ? 'claude' : 'other']).catch(() => undefined)
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes)
  // Only plain JSON Lines can be put end to end.
  if (!text.startsWith('{"')) return {}
  if (isMeta) return { parent: path.replace(/\.meta\.json$/, '') }
  const name = path.replace(/\.jsonl$/, '')
  if (isRollout(path)) {
    const [header = ''] = text.split('\n', 1)
    return { name: fieldIn(header, 'id'), parent: fieldIn(header, 'parent_thread_id') }
  }
  if (!isSide) return { name }
  const sessionId = fieldIn(text, 'sessionId')
  return { name, parent: folder ?? (sessionId && path.replace(/[^\\/]+$/, sessionId)) }
}

/**
 * Groups the files of each coding agent's session, so that they can be read end to end and stored once. Every other
 * file is a group of its own. This only saves work: files that are imported apart are joined in the store. A file
 * that is not `isGiven` is taken only where it belongs to one that is.
 */
export async function bundlesOf<File extends SessionCandidate>(
  files: readonly File[],
  isGiven = (_file: File) => true,
): Promise<[File, ...File[]][]> {
  type Node = { file?: File; parent?: Node; children: Node[] }
  const byName = new Map<string, Node>()
  const found: [Node, string | undefined, string][] = []
  for (const file of files) {
    const { name, parent } = await namesOf(file)
    const node: Node = { file, children: [] }
    if (name && !byName.has(name)) byName.set(name, node)
    found.push([node, parent, file.path])
  }
  const topOf = (node: Node): Node => (node.parent ? topOf(node.parent) : node)
  for (const [node, name, path] of found) {
    // Sub-agents whose session is not among the files still go together.
    if (name && !byName.has(name) && CLAUDE_SIDE.test(path)) byName.set(name, { children: [] })
    const parent = byName.get(name ?? '')
    if (!parent || topOf(parent) === node) continue
    node.parent = parent
    parent.children.push(node)
  }

  function inOrder({ file, children }: Node, isWanted = false): File[] {
    const own = file && (isWanted || isGiven(file)) ? [file] : []
    return [...own, ...children.flatMap((child) => inOrder(child, own.length > 0))]
  }
  const bundles: [File, ...File[]][] = []
  for (const top of new Set(found.map(([node]) => topOf(node)))) {
    let size = Infinity
    for (const file of inOrder(top)) {
      size += file.size + 1
      if (size <= MAX_TEXT_BYTES) bundles.at(-1)?.push(file)
      else {
        bundles.push([file])
        size = file.size + 1
      }
    }
  }
  // A side file that came before its session would be reported as a run of its own.
  return bundles.toSorted(([a], [b]) => Number(isClaudeSide(a.path)) - Number(isClaudeSide(b.path)))
}

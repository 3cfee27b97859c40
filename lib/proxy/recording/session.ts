import type { JsonObject } from '../../base/content'
import { objectOf, parsed, stringOf } from '../../import/json'
import type { LiveRequest } from '../../import/live/live-run'
import { conversationIn } from '../../import/messages/exchange'
import { headerOf } from '../headers'
import { isCompaction } from '../model-request'
import type { ModelRequest } from '../send'

const ASIDE = /^(?:auxiliary|compact|memory|title|prewarm)/

/** Where a client says that a request belongs. Claude Code, Codex and OpenCode each have headers for it. */
export function sessionOf(request: ModelRequest, body: JsonObject): Pick<LiveRequest, 'session' | 'agent' | 'isAside'> {
  const header = (name: string) => headerOf(request.headers, name) || undefined
  const codex = objectOf(parsed(header('x-codex-turn-metadata') ?? ''))
  const own = header('x-session-id')
  const parent = header('x-parent-session-id')
  const session =
    (request.session ??
      header('x-claude-code-session-id') ??
      header('session-id') ??
      header('session_id') ??
      parent ??
      own) ||
    conversationIn(body) ||
    undefined
  const isCodexAgent = header('x-openai-subagent') ?? header('x-codex-parent-thread-id')
  const agent = header('x-claude-code-agent-id') ?? (isCodexAgent && header('thread-id')) ?? (parent && own)
  const kind = header('x-claude-code-request-class') ?? stringOf(codex.request_kind)
  return { session, agent, isAside: ASIDE.test(kind) || isCompaction(request) }
}

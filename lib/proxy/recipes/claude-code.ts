import { type Environment, upstreamsOf, VENDORS } from '../vendors'
import type { Recipe } from './recipe'

export const claudeCode: Recipe = {
  names: ['claude', 'claude-code'],
  varies: [
    'date',
    'id',
    String.raw`(Platform|Shell|OS Version): [^\n]*`,
    String.raw`(cc_version|cch)=[\w.]+`,
    String.raw`duration_ms: \d+`,
  ],
}

/**
 * Claude Code names its side requests only when asked to, and turns tool search off at any address but Anthropic's.
 * Every launch gets these, since a script or the Claude Agent SDK may be what starts it.
 */
export function claudeCodeVariables(env: Environment): Environment {
  const isDirect = new URL(upstreamsOf(env).anthropic).origin === VENDORS.anthropic.origin
  return { CLAUDE_CODE_GATEWAY_HINT_HEADERS: '1', ...(isDirect && { ENABLE_TOOL_SEARCH: 'true' }) }
}

import type { Merged } from './merge-cases'
import { isCodingAgent, prompt, type Remedy } from './pastes'

const KEEP_THE_PREFIX: Record<string, [title: string, more: string]> = {
  model: ['Change the model only at a fresh start', 'Each model has a cache of its own.'],
  system: ['Keep the system prompt the same between calls', 'Move the part that changes into the newest message.'],
  catalog: ['Keep the tools the same between calls', 'Send the same tools in the same order, from the first call on.'],
  search: [
    'Keep the usual tools loaded',
    'Name them under `defer.keep`. Each search that loads a tool starts the cache again.',
  ],
  mask: ['Mask less often, or cut results when they arrive', 'Each mask rewrites the prefix from that place on.'],
  edit: ['Only add to the history', 'Changing an earlier message loses all that was cached after it.'],
}

export const noCacheRemedy = ({ source }: Merged): Remedy => ({
  title: 'Turn on prompt caching',
  more: 'Claude caches only when the request asks for it. The saving allows for the dearer writes.',
  guess: null,
  paste:
    source === 'turnscope'
      ? [{ into: 'the scenario, under model', text: 'cache: 5m' }]
      : prompt(
          source,
          'Turn on Claude’s prompt caching: in every request, put "cache_control": {"type": "ephemeral"} on the last block of the last message.',
        ),
})

export function cacheRemedy({ source, subject = '', detail }: Merged): Remedy {
  const isOwn = !isCodingAgent(source)
  if (subject === 'pause')
    return {
      title: 'Do not come back to a long context after its cache has expired',
      more: 'Compact before a break, or start afresh after it. A longer-lived cache makes writes dearer, so price it in What if.',
      guess: 'every pause could be avoided, so this is the most it can save',
      paste: isOwn
        ? []
        : [{ into: 'the agent, before a break', text: /gemini/.test(source) ? '/compress' : '/compact' }],
    }
  const [title, more] = KEEP_THE_PREFIX[subject] ?? []
  if (title)
    return {
      title,
      more,
      guess: null,
      paste: isOwn && detail ? prompt(source, `The prompt cache is lost between model calls: ${detail}. ${more}`) : [],
    }
  return {
    title:
      subject === 'turn'
        ? 'Find what changes the prefix at each new message'
        : 'Find out why the cache is lost within turns',
    more: 'A clock in the system prompt, a change of mode and a server that reconnects all do that. A recording holds each whole request, and names the part that differs.',
    guess: 'the agent changed the prefix, and the provider did not drop it',
    paste: [{ into: 'a terminal, with your agent’s command', text: 'turnscope record -- COMMAND' }],
  }
}

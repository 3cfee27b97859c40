import type { Agent, Reply, TextMessage } from '../conversation'

/** A call that was sent the conversation, and of which only the usage is recorded. It gets a thread of its own. */
export function sideCall(known: Partial<Reply>): [TextMessage, Reply] {
  const agent: Agent = {}
  return [
    { role: 'user', content: [], continues: true, agent, at: known.at },
    { role: 'model', parts: [], unrecorded: 'content', finish: 'stop', agent, ...known },
  ]
}

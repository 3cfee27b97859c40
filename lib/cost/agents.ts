import { addUsd } from '../base/sum'
import type { Call, Thread } from '../trace/run'
import type { Amount, CallBill } from './call-bill'

/** All that the sub-agent of one call spent, with the sub-agents that it started in turn. */
export interface AgentBill extends Amount {
  call: Call
  knownUsd: number | null
  modelCalls: number
}

export const threadOf = ({ entry }: CallBill): Thread => entry.decision.iteration.turn.thread

/** By the id of the call that started each. A sub-agent with no model call on the bill is left out. */
export function agentBillsOf(calls: readonly CallBill[]): Map<string, AgentBill> {
  const agents = new Map<string, AgentBill>()
  for (const billed of calls)
    for (let call = threadOf(billed).parent; call; call = call.iteration.turn.thread.parent) {
      const agent = agents.get(call.id) ?? { call, tokens: 0, costUsd: 0, knownUsd: 0, modelCalls: 0 }
      agent.tokens += billed.tokens
      agent.costUsd = addUsd(agent.costUsd, billed.costUsd)
      agent.knownUsd = addUsd(agent.knownUsd, billed.knownUsd)
      agent.modelCalls++
      agents.set(call.id, agent)
    }
  return agents
}

/** The sub-agents that are not inside another one, so that their costs can be added up. */
export const outermost = (agents: Map<string, AgentBill>): AgentBill[] =>
  [...agents.values()].filter(({ call }) => !call.iteration.turn.thread.parent)

import type { Engine } from '../../engine'
import { CodingAgent } from './coding-agent'

const KIND = 'followed-agents'

/** The coding agents whose folders the person has asked the server to follow. */
export async function followedAgents({ store }: Engine): Promise<CodingAgent[]> {
  const [document] = await store.documents.ofKind(KIND)
  return CodingAgent.array().catch([]).parse(document?.body)
}

export const setFollowedAgents = ({ store }: Engine, agents: CodingAgent[]): Promise<number> =>
  store.documents.put({ kind: KIND, id: '', body: [...new Set(agents)] })

import { existsSync } from 'node:fs'
import { forkScenario } from '../../import/fork-scenario'
import { InputError } from '../../base/input-error'
import { foldersOf } from '../../engine/imports/files/agent-folders'
import { CodingAgent } from '../../engine/imports/files/coding-agent'
import { followedAgents, setFollowedAgents } from '../../engine/imports/files/followed-agents'
import { loadRun } from '../../engine/runs/runs'
import type { Handlers } from '../handler'
import type { IMPORT_ROUTES } from '../routes/imports'
import { withUpload } from '../with-upload'
import { keepFollowing } from '../worker/following'

export const handlers: Handlers<typeof IMPORT_ROUTES> = {
  async 'POST /api/imports'({ context, request, query, signal }) {
    const { importTrace } = await import('../../engine/imports/import-trace')
    const size = Number(request.headers.get('content-length'))
    return withUpload(request, (bytes) => importTrace(context, bytes, { ...query, size, signal }))
  },
  async 'GET /api/imports/{id}/scenario'({ context, params: { id }, query: { step } }) {
    const scenario = forkScenario(await loadRun(context, id), step)
    if (!scenario) throw new InputError(`Event ${step} of run ${id} is not a step of an imported trace.`)
    return { scenario }
  },
  async 'GET /api/following'({ context }) {
    const agents = await followedAgents(context)
    return { agents, status: keepFollowing(context, agents) }
  },
  async 'PUT /api/following'({ context, body }) {
    await setFollowedAgents(context, body.agents)
    keepFollowing(context, await followedAgents(context))
  },
  'GET /api/following/folders': () => ({
    agents: CodingAgent.options.map((agent) => ({ agent, folders: foldersOf(agent).filter(existsSync) })),
  }),
}

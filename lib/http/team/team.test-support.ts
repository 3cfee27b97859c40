import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, vi } from 'vitest'
import { enrol } from '../../engine/team/enrol'
import { dispatch } from '../dispatch'
import { browserOf } from './browser.test-support'
import { sharedTeam } from './shared-team'

/** Makes `dispatch` a team server on a new data folder, for one test file. Gives the folder. */
export function useTeamServer(variables = {}) {
  const home = mkdtempSync(join(tmpdir(), 'turnscope-'))
  const all = { TURNSCOPE_HOME: home, TURNSCOPE_TEAM: '1', ...variables }
  beforeAll(() => Object.entries(all).forEach(([name, value]) => vi.stubEnv(name, value)))
  afterAll(async () => {
    await globalThis.turnscopeShutdown?.()
    vi.unstubAllEnvs()
    rmSync(home, { recursive: true })
  })
  return home
}

/** Someone with a cookie jar, who sends these headers with every request. */
export const visitor = (headers = {}) =>
  browserOf('http://127.0.0.1', { host: '127.0.0.1', ...headers }, (url, init) => dispatch(new Request(url, init)))

/** As `turnscope token` adds them: a visitor with that token, and the ids of their `person` and `project`. */
export async function withToken(name, role, project = 'default') {
  const added = await enrol(await sharedTeam(), { name, role, project })
  return { ...visitor({ authorization: `Bearer ${added.token}` }), ...added }
}

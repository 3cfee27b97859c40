import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from '@playwright/test'
import { sessionStep } from '../bench/support/session-lines'
import { apiOf } from './support/fixtures'
import { runCli, startServer, temporaryFolder } from './support/server'

/** Text that only each part's own code holds. */
const TEAM_PARTS = {
  'the team’s tables': 'CREATE TABLE memberships',
  'the PostgreSQL driver': 'SCRAM-SHA-256',
  'the sign-in library': 'oauth4webapi/',
}

/** Node's coverage report names every script that a process or its threads have read. */
async function teamPartsReadBy(work: (env: Record<string, string>) => Promise<unknown>): Promise<string[]> {
  const folder = temporaryFolder()
  await work({ NODE_V8_COVERAGE: folder })
  const urls: string[] = readdirSync(folder).flatMap((name) =>
    JSON.parse(readFileSync(join(folder, name), 'utf8')).result.map(({ url }: { url: string }) => url),
  )
  const scripts = [...new Set(urls)]
    .filter((url) => url.startsWith('file:'))
    .map((url) => readFileSync(fileURLToPath(url)))
  expect(scripts.length).toBeGreaterThan(10)
  return Object.entries(TEAM_PARTS).flatMap(([part, text]) => (scripts.some((code) => code.includes(text)) ? part : []))
}

test('a lone user’s commands and server read none of the team server’s large parts', async () => {
  const [home, file] = [temporaryFolder(), join(temporaryFolder(), 'session.jsonl')]
  writeFileSync(file, sessionStep(0, 0))
  const read = await teamPartsReadBy(async (env) => {
    for (const args of [['import', file], ['report']]) expect((await runCli(args, { home, env })).status).toBe(0)
    const server = await startServer({ home, env })
    expect((await (await apiOf(server)('runs')).json()).runs).toHaveLength(1)
    await server.stop()
  })
  expect(read).toEqual([])
})

test('a command for a team on PostgreSQL is seen to read the driver', async () => {
  // A folder with no socket in it, so the command fails at once.
  const TURNSCOPE_DATABASE_URL = `postgres:///none?host=${encodeURIComponent(temporaryFolder())}`
  const read = await teamPartsReadBy((env) => runCli(['report'], { env: { ...env, TURNSCOPE_DATABASE_URL } }))
  expect(read).toContain('the PostgreSQL driver')
})

import { gzipSync } from 'node:zlib'
import { afterAll, expect, test, vi } from 'vitest'
import { damaged, faultsOf, pick } from '../../base/mutations.test-support'
import { soundRuns } from '../../engine/runs/runs.test-support'
import { sampleRun } from '../../engine/runs/sample-run.test-support'
import { RATE } from '../../engine/team/load-limits'
import { AGENT_FILES } from '../../import/agent-files.test-support'
import { newDictionary, pack } from '../../import/assembler/pack'
import { readTrace } from '../../import/read-trace'
import { bytesOf, jsonLines } from '../../import/traces.test-support'
import { ROUTES } from '../routes'
import { sharedEngine } from '../shared-engine'
import { makeBelongings } from './belongings.test-support'
import { routeSamples } from './route-samples.test-support'
import { useTeamServer, withToken } from './team.test-support'
import { createDatabase, SERVER } from '../../store/postgres/postgres.test-support'
import { loopback } from '../../tools/loopback.test-support'

// PostgreSQL refuses more than SQLite does.
const database = SERVER && (await createDatabase())
afterAll(() => database?.remove())
useTeamServer({ TURNSCOPE_DATABASE_URL: database?.address })

const ODD_TEXTS = ['', '%', '%00', '%ff', '-1', '1e99', '99999999999', 'null', '__proto__', "'", 'x'.repeat(5000)]

async function send(client, route, body) {
  const response = await client.raw(route, body, { 'content-type': 'application/json' })
  if (response.status >= 500)
    throw new Error(`${await response.text()}\n${route.slice(0, 300)} ${String(JSON.stringify(body)).slice(0, 500)}`)
  await response.body?.cancel()
}

/** Any text of the body may also hold what a database or a header cannot. */
const withOddText = (body, next) =>
  JSON.parse(JSON.stringify(body), (_, value) =>
    typeof value === 'string' && next(8) === 0 ? value + pick(['\0', '\ud83d', '\r\n'], next) : value,
  )

test('no damaged path, query or body makes a route fail', async () => {
  vi.spyOn(RATE, 'requests', 'get').mockReturnValue(Infinity)
  const [admin, spare] = [await withToken('Ada', 'admin', 'routes'), await withToken('Spare', 'learner', 'spare')]
  const { origin: url, requests: reached } = await loopback((_, response) => response.end())
  const { person, project } = spare
  const samples = routeSamples({
    ...(await makeBelongings(admin, 'Text')),
    url,
    person,
    project,
    token: 'a',
    invitation: 'a',
  })
  const keys = Object.keys(ROUTES).filter((key) => key !== 'GET /api/health' && !samples[key]?.reachesOut)
  let count = 0
  const faults = await faultsOf(keys.length * 4, async (next) => {
    const key = keys[count++ % keys.length]
    const { params = {}, query = {}, body } = samples[key] ?? {}
    // A deletion is aimed at nothing, so that the later cases still have things to work on.
    const isOdd = () => key.startsWith('DELETE') || next(4) === 0
    const path = key.replace(/\{(\w+)\}/g, (_, name) => (isOdd() ? pick(ODD_TEXTS, next) || '.' : params[name]))
    const odd = Object.keys(ROUTES[key].query?.shape ?? {}).flatMap((name) =>
      next(6) ? [] : `${name}=${pick(ODD_TEXTS, next)}`,
    )
    const sent = body && key !== 'DELETE /api/runs' ? pick([damaged, withOddText], next)(body, next) : undefined
    await send(admin, `${path}?${[new URLSearchParams(query), ...odd].join('&')}`, sent)
  })
  expect([...faults, ...reached]).toEqual([])
})

test('a damaged upload from a member’s machine is refused, or gives runs that open and add up', async () => {
  const member = await withToken('Ben', 'member', 'uploads')
  const engine = await sharedEngine(member.project)
  const { events } = await sampleRun({ calls: [{}] })
  const run = {
    id: '0123456789ab',
    from: 0,
    events,
    requestLines: [],
    replaces: [],
    running: false,
    ofExperiment: false,
  }
  const uploads = [['runs', run]]
  for (const source of ['Claude Code', 'LangSmith'])
    await readTrace(bytesOf(jsonLines(AGENT_FILES[source].flatMap(({ records }) => records))), {
      onRun: async (run, format) => void uploads.push(['imports', { type: 'run', format, run }]),
      async onTraces([{ records }], format) {
        const dictionary = newDictionary()
        const lines = [...records.values()].flatMap((record) => [...pack(dictionary, record)])
        uploads.push(['imports', { type: 'traces', format, lines }])
      },
    })
  expect(uploads).toHaveLength(3)
  const faults = await faultsOf(90, async (next) => {
    await engine.store.deleteRuns(await engine.store.ids({ experiments: 'include' }))
    const [what, line] = pick(uploads, next)
    for (const each of [damaged(JSON.parse(JSON.stringify(line)), next), line]) {
      const lines = what === 'runs' ? [each] : [each, { type: 'end', format: line.format, notes: [] }]
      await send(member, `POST /api/remote/${what}`, gzipSync(jsonLines(lines)))
      await soundRuns(engine)
      for (const path of ['', '/overview', '/spend']) await send(member, `GET /api/runs${path}`)
    }
  })
  expect(faults).toEqual([])
})

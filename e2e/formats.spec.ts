import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { apiOf, expect, test, Workbench } from './support/fixtures'
import { runCli, startServer, temporaryFolder } from './support/server'
import { begin, eventsOf, summaryOf } from './support/turns'

// Each folder was written by scripts/write-fixtures.js of its own version. If one fails, write a migration.
for (const version of readdirSync('e2e/formats').filter((name) => /^v\d+$/.test(name))) {
  const fixture = (name: string) => join('e2e/formats', version, name)
  const expected = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'))
  function copyOfData() {
    const home = temporaryFolder()
    cpSync(fixture(''), home, { recursive: true })
    return home
  }

  test(`a database of ${version} opens whole, and its runs go on`, async ({ page }) => {
    const server = await startServer({ home: copyOfData() })
    const api = apiOf(server)
    const read = async (path: string, body?: object) => (await api(path, body)).json()

    expect((await read('runs')).runs).toMatchObject(expected.runs.map(({ summary: { id } }) => ({ id })))
    for (const { summary, events, imported } of expected.runs) {
      expect(await read(`runs/${summary.id}`)).toMatchObject(summary)
      expect((await read(`runs/${summary.id}/export`)).events).toHaveLength(events)
      if (!imported) expect(await read(`runs/${summary.id}/replay`, {})).toMatchObject({ difference: null })
    }
    for (const [path, answer] of Object.entries(expected.answers ?? {})) expect(await read(path)).toMatchObject(answer)
    expect((await read('runs?q=sleet')).runs).toHaveLength(1)
    expect((await api('runs/overview')).status).toBe(200)
    expect(expected.experiments).not.toEqual([])
    for (const { trials, ...head } of expected.experiments) {
      expect(await read(`experiments/${head.id}`)).toMatchObject({ ...head, trials: { length: trials } })
      expect((await api(`experiments/${head.id}/export?format=md`)).status).toBe(200)
    }

    const again = await begin(api, 'runs', { scenario: 'sample-desk', message: 'Add up the bills.' })
    expect((await summaryOf(api, again)).answer).toBe('It comes to 40.')
    const { call } = (await eventsOf(api, expected.paused)).at(-1)
    await begin(api, `runs/${expected.paused}/actions`, { action: { type: 'decide', call, approved: true } })
    const workbench = new Workbench(page)
    await workbench.open(server, `/?run=${expected.paused}`)
    await expect(workbench.chat).toContainText('I paid Noor 40 €.')
    await server.stop()
  })

  test(`a run file of ${version} is read, replayed and imported`, async () => {
    const { summary } = expected.runs.find((run) => run.summary.id === expected.file)
    const { id: _, ...recorded } = summary
    const home = temporaryFolder()
    const cli = (command: string) => runCli([command, fixture('run.json'), '--json'], { home })
    expect(JSON.parse((await cli('inspect')).stdout).runs).toMatchObject([recorded])
    expect([(await cli('replay')).status, (await cli('import')).status]).toEqual([0, 0])
  })

  if (existsSync(fixture('recording.json')))
    test(`a recording of ${version} replays`, async () => {
      const agent = [process.execPath, 'e2e/formats/agent.js']
      const { stdout } = await runCli(['replay', fixture('recording.json'), '--json', '--', ...agent])
      expect(JSON.parse(stdout)).toMatchObject({ exitCode: 0, calls: 1, difference: null })
    })

  if (expected.team)
    test(`a team’s data of ${version} opens whole`, async () => {
      const { token, share, answers } = expected.team
      const server = await startServer({ home: copyOfData(), args: ['--team'] })
      const api = apiOf({ ...server, token })
      for (const [path, answer] of Object.entries(answers)) expect(await (await api(path)).json()).toMatchObject(answer)
      expect(await (await api('shared', { secret: share })).json()).toMatchObject({ kind: 'run' })
      await server.stop()
    })
}

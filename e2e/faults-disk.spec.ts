import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { apiOf, expect, test, Workbench } from './support/fixtures'
import { runCli, startServer, temporaryFolder } from './support/server'
import { begin, eventsOf, reading, summaryOf } from './support/turns'

const FULL = /Cannot use the database .*What was stored is safe\. Free some space/

test.slow()

test.describe('on a full disk', () => {
  test.skip(process.platform === 'win32', 'Windows cannot limit the size of the files that a process writes.')
  const endless = reading(100_000, 'A line.')

  test('the page says so, stored runs still open, and the turn goes on once there is room', async ({ page }) => {
    const full = await startServer({ maxFileBlocks: 4000 })
    let api = apiOf(full)
    const earlier = await begin(api, 'runs', { scenario: 'trip-cost', message: 'A quarter of my trip?' })
    const before = await eventsOf(api, earlier)
    const id = await begin(api, 'runs', { scenario: endless, message: 'Read.' })
    const kept = await eventsOf(api, id)
    await new Workbench(page).open(full, `/?run=${id}`)
    await expect(page.getByText(FULL)).toBeVisible()

    const refused = await api('runs', { scenario: endless, message: 'Again.' })
    expect((await refused.json()).error).toMatch(FULL)
    expect((await (await api('runs')).json()).runs).toMatchObject([{ id }, { id: earlier }])
    expect(await eventsOf(api, earlier)).toEqual(before)
    expect((await (await api(`runs/${id}/export`)).json()).events).toEqual(kept)
    expect((await full.stop()).stderr).toMatch(FULL)

    const roomy = await startServer({ home: full.home })
    api = apiOf(roomy)
    const events = await eventsOf(api, id)
    expect(events.slice(0, kept.length)).toEqual(kept)
    expect(events.at(-1).reason).toBe('interrupted')
    await begin(api, `runs/${id}/actions`, { action: { type: 'resume' }, debug: { step: true } })
    expect((await eventsOf(api, id)).length).toBeGreaterThan(events.length)
    expect((await summaryOf(api, earlier)).stopReason).toBe('answered')
    await roomy.stop()
  })

  test('the command line says so in its last line', async () => {
    const file = join(temporaryFolder(), 'endless.json')
    writeFileSync(file, JSON.stringify(endless))
    const { status, stderr } = await runCli(['run', file, '--message', 'Read.'], { maxFileBlocks: 1000 })
    expect([status, stderr.trim().split('\n').at(-1)]).toEqual([1, expect.stringMatching(FULL)])
  })
})

test('a damaged or newer database stops the server and the commands, and is left as it is', async () => {
  const made = temporaryFolder()
  await runCli(['run', 'trip-cost'], { home: made })
  const sound = readFileSync(join(made, 'turnscope.db'))
  const newer = Buffer.from(sound)
  // Where SQLite's header keeps `user_version`.
  newer.writeUInt32BE(1000, 60)

  for (const [bytes, cause] of [
    [newer, 'written by a newer Turnscope'],
    [sound.subarray(0, 6000), 'malformed'],
  ] as const)
    for (const command of [
      ['--no-open', '--port', '0'],
      ['run', 'trip-cost'],
    ]) {
      const home = temporaryFolder()
      const file = join(home, 'turnscope.db')
      writeFileSync(file, bytes)
      expect(await runCli(command, { home })).toEqual({
        status: 2,
        stdout: '',
        stderr: expect.stringMatching(
          `^Cannot open the database .*${cause}.*It was left as it is.*TURNSCOPE_HOME.*\n$`,
        ),
      })
      expect(readFileSync(file).equals(bytes)).toBe(true)
    }
})

import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from './support/fixtures'
import { script } from './support/mock-provider'
import { runCli, temporaryFolder } from './support/server'

const AGENT = ['--', process.execPath, resolve('e2e/clients/sdk-agent.js'), 'anthropic', 'stream']
const WEATHER = `On 2027-01-02 there is snow.\n${'It goes on snowing. '.repeat(100)}`

test('an agent recorded under a policy replays with no key, and fails when it changes', async ({ mockProvider }) => {
  const mock = await mockProvider(
    script({ calls: [{ name: 'get_weather', args: { city: 'Oslo' } }] }, { text: 'Snow.' }),
  )
  const home = temporaryFolder()
  const file = join(home, 'recordings/weather.json')
  const flags = ['--json', '--out', file, '--varies', 'date', '--policy', 'head:20']
  const recorded = await runCli(['record', ...flags, ...AGENT], { home, env: { ...mock.env, WEATHER } })
  expect(mock.requests[1].items.at(-1).text.length).toBeLessThan(400)
  expect(readFileSync(file, 'utf8')).not.toContain('made-up')
  const [{ id }] = JSON.parse(recorded.stdout).runs

  const [later, byId, changed] = await Promise.all([
    runCli(['replay', file, ...AGENT], { env: { WEATHER: WEATHER.replace('2027', '2031') } }),
    runCli(['replay', id, '--json', ...AGENT], { home, env: { WEATHER } }),
    runCli(['replay', file, ...AGENT], { env: { WEATHER: WEATHER.replace('snow.', 'rain.') } }),
  ])
  expect(later).toMatchObject({ status: 0, stdout: 'Snow.\n\nThe same: 2 model calls came as recorded.\n' })
  expect(JSON.parse(byId.stdout)).toEqual({ exitCode: 0, calls: 2, recordedCalls: 2, difference: null, notes: [] })
  expect(changed.status).toBe(1)
  expect(changed.stdout).toContain(
    'In call 2, the result of get_weather differs.\n- On <date> there is snow.\n+ On <date> there is rain.\n',
  )
  expect(mock.requests).toHaveLength(2)

  const silent = await runCli(['replay', file, '--', process.execPath, '-e', '0'])
  expect(silent).toMatchObject({ status: 1, stdout: expect.stringContaining('No call came through the proxy') })
  expect(await runCli(['replay', file])).toMatchObject({ status: 2, stderr: expect.stringContaining('-- python') })
})

test('--out does not write over another file, and says so before the command starts', async () => {
  const [file, mark] = ['agent.py', 'started'].map((name) => join(temporaryFolder(), name))
  writeFileSync(file, 'print(1)')
  const command = [process.execPath, '-e', 'fs.writeFileSync(process.argv[1], "")', mark]
  const { status, stderr } = await runCli(['record', '--out', file, '--', ...command])
  expect([status, readFileSync(file, 'utf8'), existsSync(mark)]).toEqual([2, 'print(1)', false])
  expect(stderr).toContain('something other than a recording')
})

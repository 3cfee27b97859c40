// Run by `npm run clients`, which installs the clients and cuts off the network.
import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startMockProvider } from '../support/mock-provider'
import { ANSWER, CASES } from './cases'

const CLI = join(import.meta.dirname, '../../dist/turnscope.js')
const PATH = ['node_modules/.bin', 'python/bin']
  .map((bin) => join(process.env.TURNSCOPE_CLIENTS!, bin))
  .concat(dirname(process.execPath), '/usr/bin', '/bin')
  .join(delimiter)

test.for(CASES.map((each) => [each.name, each]))('%s', async ([, given]) => {
  const { command, respond, env, files, calls, retries = 0, readsNote } = given
  const folder = mkdtempSync(join(tmpdir(), 'turnscope-client-'))
  const mock = await startMockProvider(respond)
  onTestFinished(() => mock.close().then(() => rmSync(folder, { recursive: true })))
  const homeFiles = Object.entries(files?.(mock.origin) ?? {})
  const file = join(folder, 'recording.json')

  /** Runs Turnscope as a new user, in the folder `place`. */
  function turnscope(place, args, variables = {}, note = 'Snow in Oslo.') {
    const [home, cwd] = [join(folder, place, 'home'), join(folder, place, 'project')]
    rmSync(join(folder, place), { recursive: true, force: true })
    for (const [path, text] of [...homeFiles, ['../project/note.txt', note], ['.profile', '']]) {
      mkdirSync(dirname(join(home, path)), { recursive: true })
      writeFileSync(join(home, path), text)
    }
    const all = { PATH, HOME: home, TURNSCOPE_HOME: join(folder, 'data'), ...variables, ...env?.(mock.origin) }
    return new Promise<any>((resolve) =>
      execFile(process.execPath, [CLI, ...args], { cwd, env: all, maxBuffer: 1e8 }, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, said: stdout + stderr, home }),
      ).stdin!.end(),
    )
  }

  const recorded = await turnscope('laptop', ['record', '--json', '--out', file, '--', ...command], mock.env)
  expect(recorded.status, recorded.said).toBe(0)
  for (const [path, text] of homeFiles) expect(readFileSync(join(recorded.home, path), 'utf8')).toBe(text)
  expect(readFileSync(file, 'utf8')).not.toContain('made-up-')

  const { runs } = JSON.parse(recorded.stdout)
  const { modelCalls, ...usage } = mock.totals()
  expect
    .soft(runs)
    .toMatchObject([
      { stopReason: 'answered', answer: ANSWER, modelCalls: modelCalls + retries, modelRetries: retries, usage },
    ])
  const { events } = JSON.parse((await turnscope('laptop', ['export', runs[0].id])).stdout)
  const started = new Set(events.filter(({ type }) => type === 'call-started').map(({ call }) => call))
  const places = events
    .filter(({ type }) => type === 'model-replied')
    .map(({ thread }) => (thread === undefined ? 0 : started.has(thread) ? 1 : 2))
  expect.soft([0, 1, 2].map((place) => places.filter((each) => each === place).length)).toEqual(calls)

  const seen = mock.requests.length
  for (const [place, source] of [
    ['ci', file],
    ['laptop', runs[0].id],
  ]) {
    const replayed = await turnscope(place, ['replay', source, '--', ...command])
    expect.soft(replayed.status, replayed.said).toBe(0)
    expect.soft(replayed.said).toContain(ANSWER)
  }
  if (readsNote) {
    const changed = await turnscope('ci', ['replay', file, '--', ...command], {}, 'Rain in Oslo.')
    expect.soft(changed.status).toBe(1)
    expect.soft(changed.stdout).toMatch(/^- .*Snow in Oslo.*\n\+ .*Rain in Oslo/m)
  }
  expect(mock.requests.length).toBe(seen)
})

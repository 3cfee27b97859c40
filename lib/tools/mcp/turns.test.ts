import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { asks, harness, play, replies } from '../../loop/harness.test-support'
import { textOf } from '../../base/content'
import { observationOf } from '../../trace/run'
import { EVERYTHING, programOf, serveEverything } from './everything.test-support'
import { awkward, none, scratchFolder, testPool } from './servers.test-support'

const observed = (run) => [...run.calls.values()].map((call) => observationOf(call))
/** These servers give no hints, so what they say is fenced. */
const said = (run) =>
  observed(run).map((content) => textOf(content).replace(/^.*\n<untrusted-data>\n([^]*)\n<\/untrusted-data>/, '$1'))

async function everythingOver(transport) {
  const { url, stop } = await serveEverything(transport)
  onTestFinished(stop)
  return { url, headers: {} }
}

test.each([
  ['stdio', async () => EVERYTHING],
  ['http', () => everythingOver('streamableHttp')],
  ['sse', () => everythingOver('sse')],
])('a turn against server-everything over %s', async (transport, start) => {
  const pool = testPool()
  const server = await start()
  const run = await play({
    tools: await pool.tools('everything', server, none),
    model: replies([
      asks('get-sum', { a: 19, b: 23 }),
      asks('get-tiny-image'),
      asks('get-structured-content', { location: 'Chicago' }),
      asks('get-resource-links', { count: 1 }),
      asks('get-resource-reference', { resourceId: -1 }),
      asks('echo', { message: 7 }),
    ]),
  })
  expect(run.main.turns[0].stopped.reason).toBe('answered')
  const [sum, , weather, links] = said(run)
  expect(sum).toContain('42')
  expect(observed(run)[1]).toContainEqual(expect.objectContaining({ type: 'image', mediaType: 'image/png' }))
  expect(JSON.parse(weather)).toHaveProperty('temperature')
  expect(links).toContain('[Resource link demo://')
  const [failed, refused] = [...run.calls.values()].slice(-2)
  expect(failed.attempts[0].ended.failure).toBe('reported')
  expect(refused.attempts).toEqual([])
  expect(pool.status('everything', server)).toMatchObject({ transport, instructions: expect.any(String) })
})

test('server-filesystem reads freely, and writes only once approved', async () => {
  const folder = scratchFolder()
  const [note, copy] = [join(folder, 'note.txt'), join(folder, 'copy.txt')]
  writeFileSync(note, 'Buy oats.')
  const server = { command: process.execPath, args: [programOf('filesystem'), folder], env: {} }
  const loop = harness({
    tools: await testPool().tools('files', server, none),
    model: replies([asks('read_text_file', { path: note })], [asks('write_file', { path: copy, content: 'Oats.' })]),
  })
  expect((await loop.send()).paused).toBeDefined()
  expect(existsSync(copy)).toBe(false)
  const run = await loop.act({ type: 'decide', approved: true })
  expect(said(run)[0]).toBe('Buy oats.')
  expect(readFileSync(copy, 'utf8')).toBe('Oats.')
})

describe('a turn goes on', () => {
  test.each([
    ['dies mid-call', asks('die'), /exited with code 3/],
    ['hangs', asks('hang'), /did not respond/],
    ['prints junk', asks('junk'), /still here/],
    ['returns 20 MB', asks('big', { megabytes: 20 }), /^lorem ipsum/],
  ])('past a server that %s', async (_, first, observation) => {
    const run = await play({
      scenario: { overrides: { hang: { timeoutSeconds: 0.1 } } },
      tools: await testPool().tools('s', awkward(), none),
      model: replies([first], [asks('pid')]),
    })
    expect(said(run)[0].length).toBeLessThan(200_000)
    expect(said(run)).toEqual([expect.stringMatching(observation), expect.stringMatching(/^\d+$/)])
    expect(run.main.turns[0].stopped.reason).toBe('answered')
  })

  test('with two servers that share a name, each answering its own calls', async () => {
    const pool = testPool()
    const open = (name) => pool.tools(name, awkward('plain', { TOKEN: name }), none)
    const run = await play({
      tools: [...(await open('left')), ...(await open('right'))],
      model: replies([asks('right_leak'), asks('left_leak')]),
    })
    expect(said(run)).toEqual(['right', 'left'])
  })
})

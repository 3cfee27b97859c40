import { expect, onTestFinished, test, vi } from 'vitest'
import { textOf } from '../../base/content'
import { billOf } from '../../cost/bill'
import { billLines } from '../../cost/bill-words'
import { contextsOf } from '../../experiments/selection/ask-case'
import { Scenario } from '../../scenario/scenario'
import { EVERYTHING, serveEverything } from '../../tools/mcp/everything.test-support'
import { outsideUses } from '../../tools/outside-uses'
import { resultOf } from '../../trace/run'
import { selection } from '../experiments/selection'
import { loadRun } from '../runs/runs'
import { testEngine } from '../runs/runs.test-support'
import { listLibrary, openLibraryItem, suggestValues } from '../setup/server-library'
import { replayRun } from './replay-run'
import { answerServer } from './server-requests'
import { startRun } from './turns'

async function connectTo(server) {
  const { engine } = await testEngine()
  const base = { system: 'Help.', servers: { everything: server }, overrides: { '*': { effect: 'read-only' } } }
  engine.access.agreed.push(...outsideUses(Scenario.parse(base)))
  /** A turn that calls one tool. `answer` is given what its server asks. */
  async function turn(tool, args, answer, changes = {}) {
    const rules = [{ when: { calls: { [tool]: 0 } }, call: [{ tool, args }] }, { say: 'Done.' }]
    const scenario = Scenario.parse({ ...base, script: [{ message: '', rules }], ...changes })
    const { id, run, done } = await startRun(engine, scenario, 'Go.')
    if (answer) {
      const asked = await vi.waitUntil(() => run.asked, { timeout: 10_000, interval: 5 })
      await answer((given) => answerServer(engine, id, asked.seq, given), asked.request)
    }
    await done
    const stored = await loadRun(engine, id)
    const [call] = stored.calls.values()
    return { run: stored, scenario, messages: call.attempts[0].messages, result: textOf(resultOf(call)) }
  }
  return { engine, turn }
}

async function overHttp() {
  const { url, stop } = await serveEverything('streamableHttp')
  onTestFinished(stop)
  return { url, headers: {} }
}

test.each([
  ['stdio', async () => EVERYTHING],
  ['HTTP', overHttp],
])('server-everything over %s gets all that a real client sends', { timeout: 60_000 }, async (_, start) => {
  const server = await start()
  const { engine, turn } = await connectTo(server)

  const form = await turn('trigger-elicitation-request', {}, async (answer) => {
    await expect(answer({ action: 'accept', value: {} })).rejects.toThrow('"String" is required')
    await answer({ action: 'accept', value: { name: 'Ada' } })
    await expect(answer({ action: 'decline' })).rejects.toThrow('not waiting')
  })
  expect(form.result).toContain('Ada')
  expect(form.result).toContain('"integer": 42')
  expect(form.messages[1]).toMatchObject({
    action: 'accept',
    by: 'someone via browser',
    value: { name: 'Ada', integer: 42 },
  })
  expect((await replayRun(form.run, form.scenario)).difference).toBeNull()

  const { system } = form.run.decisions[0]
  expect(system.text).toMatch(/^Help\.\n\n# Instructions from the MCP server "everything"\n\n# Everything Server/)
  const line = billLines(billOf(form.run)).find(({ label }) => label === 'Instructions of everything')
  expect(line.amount.tokens / (2 * system.instructions[0].tokens)).toBeCloseTo(1, 1)

  const trial = await selection.resolve(engine, { scenario: form.scenario, cases: [{ prompt: 'Hi', tool: 'echo' }] })
  expect(contextsOf(trial)({ variant: 0, case: 0, repeat: 0 }).system.text).toBe(system.text)

  const url = 'https://example.com/pay'
  const link = await turn('trigger-url-elicitation', { url }, (answer, request) => {
    expect(request).toMatchObject({ kind: 'link', link: url })
    return answer({ action: 'decline' })
  })
  expect(link.result).toContain('declined')
  const first = await turn('trigger-url-elicitation', { url, errorPath: true }, (answer) =>
    answer({ action: 'accept' }),
  )
  expect(first.result).toContain('Call again')

  const prompt = { prompt: 'A poem' }
  const refused = await turn('trigger-sampling-request', prompt, (answer) => answer({ action: 'decline' }))
  expect([refused.result, refused.run.decisions.length]).toEqual([expect.stringContaining('did not allow'), 2])
  const sampled = await turn('trigger-sampling-request', prompt, async (answer) => {
    await expect(answer({ action: 'accept', model: { provider: 'openai', id: '' } })).rejects.toThrow('names no model')
    await answer({ action: 'accept', model: { provider: 'human', id: '' }, text: 'Roses.' })
  })
  expect([sampled.result, sampled.run.decisions.length]).toEqual([expect.stringContaining('Roses.'), 3])

  const off = { instructions: { off: ['everything'] } }
  const long = await turn('trigger-long-running-operation', { duration: 0.1, steps: 2 }, undefined, off)
  expect(long.messages[0].notice).toEqual({ kind: 'progress', progress: 1, total: 2 })
  // A run that was sent none replays without them, whatever its server says now.
  expect(long.run.decisions[0].system).toEqual({ text: 'Help.', tokens: 2 })
  expect((await replayRun(long.run, { ...long.scenario, instructions: undefined })).difference).toBeNull()

  const about = { name: 'everything', server }
  const template = (await listLibrary(engine, { ...about, list: 'resources' })).find(({ id }) => id.includes('blob'))
  expect(template).toMatchObject({ kind: 'template', arguments: [{ name: 'resourceId' }] })
  const open = (item) => openLibraryItem(engine, { ...about, item })
  expect(textOf((await open({ ...template, values: { resourceId: '7' } }))[0].content)).toContain('Resource 7')
  await expect(open({ kind: 'resource', id: 'demo://none', values: {} })).rejects.toThrow('not found')
  expect(await open({ kind: 'prompt', id: 'args-prompt', values: { city: 'Oslo' } })).toMatchObject([
    { label: 'user', content: [{ text: expect.stringContaining('Oslo') }] },
  ])
  const item = { kind: 'prompt', id: 'completable-prompt', values: { department: 'Eng' } }
  expect(await suggestValues(engine, { ...about, item, argument: 'department' })).toEqual(['Engineering'])
})

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, test } from './support/fixtures'
import { type Respond, script } from './support/mock-provider'
import { runCli, temporaryFolder } from './support/server'

const WEATHER = Array.from({ length: 80 }, (_, line) => `Station ${line} reports sleet.`).join('\n')
const ASKS = { calls: [{ name: 'get_weather', args: { city: 'Oslo' } }] }

const fetchesOnce: Respond = (request, index) => {
  const fetch = { name: 'read_result', args: { result: /r\d{12}/.exec(request.raw)?.[0], search: 'Station 79' } }
  return script(ASKS, { text: 'Searching on.', calls: [fetch] }, { text: 'Sleet everywhere.' })(request, index)
}

test('record applies a variant file, and bills the fetch that the agent never sees', async ({ mockProvider }) => {
  const mock = await mockProvider(fetchesOnce)
  const file = join(temporaryFolder(), 'slim.yaml')
  writeFileSync(file, 'policy: get_weather=window:150\nsystem: Be brief.\n')
  const agent = [process.execPath, 'e2e/clients/sdk-agent.js', 'chat']
  const { stdout, stderr } = await runCli(['record', '--json', '--variant', file, '--', ...agent], {
    env: { ...mock.env, WEATHER },
  })
  const { modelCalls, ...usage } = mock.totals()
  const toolCalls = [
    { observation: expect.stringContaining('Page 1') },
    { observation: expect.stringContaining('Station 79') },
  ]
  expect(JSON.parse(stdout), stderr).toMatchObject({ exitCode: 0, runs: [{ modelCalls, usage, toolCalls }] })
  expect(mock.requests.map(({ system }) => system)).toEqual(['Be brief.', 'Be brief.', 'Be brief.'])
})

test('with --no-record, a fetch survives a restart, and the data folder shows no conversation', async ({
  mockProvider,
}) => {
  const mock = await mockProvider(fetchesOnce)
  const home = temporaryFolder()
  const call = { id: 'call_1', type: 'function', function: { name: 'get_weather', arguments: '{}' } }
  const messages = [
    { role: 'user', content: 'How is Oslo?' },
    { role: 'assistant', tool_calls: [call] },
    { role: 'tool', tool_call_id: call.id, content: WEATHER },
  ]

  async function askNewProxy() {
    const args = ['dist/turnscope.js', 'proxy', '--port=0', '--json', '--no-record', '--policy', 'window:150']
    const child = spawn(process.execPath, args, {
      env: { ...mock.env, TURNSCOPE_HOME: home },
      stdio: ['ignore', 'pipe', 'ignore'],
    })
    try {
      const [line] = await once(createInterface(child.stdout), 'line')
      const body = JSON.stringify({
        model: 'gpt-4o',
        messages,
        tools: [{ type: 'function', function: { name: 'get_weather' } }],
      })
      const reply = await fetch(`${JSON.parse(line).openai}/chat/completions`, { method: 'POST', body })
      return (await reply.json()).choices[0].message
    } finally {
      child.kill('SIGTERM')
      await once(child, 'exit')
    }
  }

  messages.push(await askNewProxy(), { role: 'user', content: 'And Bergen?' })
  await askNewProxy()
  const [, before, after] = mock.requests.map(({ body }) => body.messages)
  expect([before.length, after.slice(0, 5)]).toEqual([5, before])
  expect(JSON.parse((await runCli(['report', '--json'], { home })).stdout)).toMatchObject({ groups: [] })
  for (const file of readdirSync(home, { withFileTypes: true }).filter((entry) => entry.isFile()))
    expect(readFileSync(join(home, file.name), 'latin1')).not.toMatch(/Oslo|Station|sleet|Searching/i)
})

import { readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { textOf } from '../../base/content'
import { serveEverything } from './everything.test-support'
import { none, testPool } from './servers.test-support'

const signal = new AbortController().signal
const callWith = async (tools, name, args, client) =>
  textOf((await tools.find((tool) => tool.contract.name === name).run(args, { signal, client })).content)

test('a server of the current revision is answered, and its log is heard', async () => {
  const source = readFileSync(new URL('../../proxy/mcp/modern-server.test-support.ts', import.meta.url), 'utf8')
  const args = ['--input-type=module', '-e', source.replaceAll('${', () => '$${')]
  const tools = await testPool().tools('modern', { command: process.execPath, args, env: {} }, none)
  const notices = []
  const clientOf = (name) => ({
    elicit: async () => ({ action: 'accept', value: { name } }),
    notify: (notice) => notices.push(notice),
  })
  const greetings = await Promise.all(['Ada', 'Bo'].map((name) => callWith(tools, 'greet', {}, clientOf(name))))
  expect(greetings).toEqual(['Hello Ada', 'Hello Bo'])
  await callWith(tools, 'change', {}, clientOf(''))
  expect(notices).toEqual([{ kind: 'log', level: 'warning', message: 'changed' }])
})

test('over HTTP, each of several calls gets its own request, and only a web address is offered as a link', async () => {
  const { url, stop } = await serveEverything('streamableHttp')
  onTestFinished(stop)
  const tools = await testPool().tools('s', { url, headers: {} }, none)
  const links = ['https://a.example/', 'https://b.example/', 'file:///notes.txt']
  const asked = []
  const clientOf = (own) => ({ elicit: async ({ link }) => (asked.push([own, link]), { action: 'cancel' }) })
  const results = await Promise.all(
    links.map((link) => callWith(tools, 'trigger-url-elicitation', { url: link }, clientOf(link))),
  )
  expect(asked.toSorted(([a], [b]) => a.localeCompare(b))).toEqual(links.slice(0, 2).map((link) => [link, link]))
  expect(results[2]).toContain('must be http or https')
})

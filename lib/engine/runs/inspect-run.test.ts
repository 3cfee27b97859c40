import { expect, test } from 'vitest'
import { asks, play, replies, testTool } from '../../loop/harness.test-support'
import { SAMPLE_KEY } from '../../redaction/secrets'
import { foldEvents } from '../../trace/fold'
import { auditCsv } from './inspect-run'

test('an audit trail holds no key, though the run does', async () => {
  const tools = [testTool('save', async () => ({ content: [] }), { effect: 'reversible' })]
  const { events } = await play({ tools, model: replies([asks('save', { note: 'KEY' })]) })
  const run = foldEvents(JSON.parse(JSON.stringify(events).replaceAll('KEY', SAMPLE_KEY)))
  expect(auditCsv(run)).toMatch(/save,.*\[removed: /)
})

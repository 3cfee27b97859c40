import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { senderLines } from './sender-lines'
import { PYTHON_TRACER, SENDERS } from './senders'

const docs = readFileSync(new URL('@/docs/opentelemetry.md', import.meta.url), 'utf8')

test.each(Object.entries(SENDERS))('the page and the docs give the same set-up: %s', (_, sender) => {
  const lines = senderLines(sender, 'This machine', 'http://127.0.0.1:4747', 'TOKEN').split('\n')
  expect([...lines, PYTHON_TRACER, sender.code ?? ''].filter((text) => !docs.includes(text))).toEqual([])
})

test('logs are sent here only by a sender that needs it', () => {
  const lines = (name) => senderLines(SENDERS[name], 'A container', 'http://localhost:4747', 'TOKEN')
  expect(lines('The openai package')).not.toContain('LOGS')
  expect(lines('Claude Code')).toContain('OTEL_EXPORTER_OTLP_LOGS_ENDPOINT=http://host.docker.internal:4747/v1/logs')
})

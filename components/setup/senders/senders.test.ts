import { expect, test } from 'vitest'
import { senderLines } from './sender-lines'
import { SENDERS } from './senders'

test('logs are sent here only by a sender that needs it', () => {
  const lines = (name) => senderLines(SENDERS[name], 'A container', 'http://localhost:4747', 'TOKEN')
  expect(lines('The openai package')).not.toContain('LOGS')
  expect(lines('Claude Code')).toContain('OTEL_EXPORTER_OTLP_LOGS_ENDPOINT=http://host.docker.internal:4747/v1/logs')
})

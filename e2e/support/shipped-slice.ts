import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { runCli, type TestServer } from './server'

/** 120 made-up sessions of one call each, ten a day. From the 81st on, a call is sent 86% fewer tokens. */
export async function importShippedSlice({ home }: TestServer) {
  const rows = Array.from({ length: 120 }, (_, n) => {
    const timestamp = new Date(Date.UTC(2026, 4, 1 + Math.floor(n / 10), 12, n)).toISOString()
    const row = { sessionId: `s${n}`, timestamp, cwd: '/code/shop', version: n < 80 ? '1.0' : '1.1' }
    const usage = { input_tokens: (n < 80 ? 100_000 : 14_000) + n, output_tokens: 0 }
    const reply = { id: `m${n}`, role: 'assistant', model: 'claude-sonnet-4-5', content: 'Refunded.', usage }
    return [
      { ...row, type: 'user', uuid: `u${n}`, message: { role: 'user', content: `Refund ORD-${9000 + n}` } },
      { ...row, type: 'assistant', uuid: `a${n}`, parentUuid: `u${n}`, message: reply },
    ]
  })
  const file = join(home, 'sessions.jsonl')
  writeFileSync(
    file,
    rows
      .flat()
      .map((row) => JSON.stringify(row))
      .join('\n'),
  )
  await runCli(['import', file, '--label', 'team=support'], { home })
}

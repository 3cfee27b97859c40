import { hash } from 'node:crypto'
import { sampleText } from './text'

const MODELS = ['claude-sonnet-4-5', 'claude-opus-4-5', 'claude-haiku-4-5']
const RESULT_SIZES = [200, 600, 1500, 3000, 12_000]

/** One step of a synthetic Claude Code session, as its lines: a reply in two rows, and a result that the row repeats. */
export function sessionStep(session: number, step: number): string {
  const id = (kind: string, n = step) => `${kind}_${hash('sha1', `${kind} ${session} ${n}`).slice(0, 24)}`
  const seed = session * 1000 + step
  const result = sampleText(seed, RESULT_SIZES[seed % RESULT_SIZES.length])
  const reply = (part: object) => ({
    type: 'assistant',
    requestId: id('req'),
    message: {
      id: id('msg'),
      role: 'assistant',
      model: MODELS[session % MODELS.length],
      content: [part],
      stop_reason: 'tool_use',
      usage: {
        input_tokens: 5,
        cache_creation_input_tokens: 900,
        cache_read_input_tokens: 12_000 + (step % 150) * 900,
        output_tokens: 120,
      },
    },
  })
  const rows = [
    reply({ type: 'text', text: sampleText(seed, 200) }),
    reply({ type: 'tool_use', id: id('toolu'), name: 'Read', input: { file_path: `src/${step}.ts` } }),
    {
      type: 'user',
      message: { role: 'user', content: [{ type: 'tool_result', tool_use_id: id('toolu'), content: result }] },
      toolUseResult: { type: 'text', file: { filePath: `src/${step}.ts`, content: result } },
    },
  ]
  return rows
    .map((row, index) => ({
      parentUuid: id('row', 3 * step + index - 1),
      cwd: `/projects/${session % 20}`,
      sessionId: `session-${session}`,
      version: '2.1.0',
      ...row,
      uuid: id('row', 3 * step + index),
      timestamp: new Date(1.79e12 + session * 3_600_000 + step * 5000 + index * 1000).toISOString(),
    }))
    .map((row) => `${JSON.stringify(row)}\n`)
    .join('')
}

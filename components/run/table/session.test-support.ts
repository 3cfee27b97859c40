import {
  answers,
  jsonLines,
  result,
  rows,
  says,
  use as toolUse,
} from '../../../lib/import/sessions/sessions.test-support'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
const code = (lines) => Array.from({ length: lines }, (_, n) => `${n + 1}→export const rate${n} = ${n * 7}`).join('\n')

/** Each call is `[tool, arguments, result, is an error]`, and each model call is sent more than the last. */
function working(prefix, calls) {
  let input = 9000
  return calls.flatMap(([tool, args, output, isError], n) => {
    const id = `toolu_${prefix}${n}`
    const asks = answers(`${prefix}${n}`, [toolUse(id, tool, args)], input)
    input += 40 + (typeof output === 'string' ? Math.round(output.length / 3) : 0)
    return [asks, says([{ type: 'tool_result', tool_use_id: id, content: output, is_error: isError }])]
  })
}

const TASK = 'Find every place that works out a shipping rate.'
const FILES = ['cart', 'checkout', 'rates', 'zones', 'orders', 'labels', 'returns', 'tax', 'invoice', 'customs']
const reads = (folder) =>
  FILES.map((name, n) => ['Read', { file_path: `/shop/${folder}/${name}.ts` }, code(20 + ((n * 37) % 90))])
const searches = FILES.map((name) => ['Grep', { pattern: `${name}Rate`, path: 'src' }, `src/${name}.ts`])

/** A synthetic Claude Code session of two turns and 39 calls, 30 of them in its one sub-agent. */
export const SESSION = jsonLines([
  ...rows([
    says(
      '<command-message>fix is running…</command-message>\n<command-name>/fix</command-name>\n<command-args>shipping rates</command-args>',
    ),
    answers('task', [toolUse('toolu_task', 'Task', { description: 'Find the rates', prompt: TASK })], 8000),
  ]),
  ...rows(
    [
      says(TASK),
      ...working('s', [...reads('src'), ...searches, ...reads('test')]),
      answers('sEnd', 'In rates.ts.', 24_000),
    ],
    { agentId: 'a1', start: 2 },
  ),
  ...rows(
    [
      result('toolu_task', 'In rates.ts.', { toolUseResult: { agentId: 'a1' } }),
      ...working('m', [
        [
          'Edit',
          { file_path: '/shop/src/rates.ts', old_string: 'rate = 4', new_string: 'rate = 5' },
          'File has not been read yet.',
          true,
        ],
        ['Read', { file_path: '/shop/src/rates.ts' }, code(30)],
        ['Edit', { file_path: '/shop/src/rates.ts', old_string: 'rate = 4', new_string: 'rate = 5' }, 'Updated.'],
        ...Array.from({ length: 3 }, () => [
          'Bash',
          { command: 'npm test', description: 'Run the tests' },
          '12 passed',
        ]),
        ['WebFetch', { url: 'https://example.com/docs/zones', prompt: 'List the zones' }, 'Zones 1 to 9.'],
      ]),
      answers('mEnd', 'The rate is now 5.', 10_000),
      says('Does the page look right?'),
      answers('look', [toolUse('toolu_look', 'Read', { file_path: '/shop/page.png' })], 10_100),
      result('toolu_look', [{ type: 'image', source: { type: 'base64', media_type: 'image/png', data: PIXEL } }]),
      answers('last', 'It does.', 10_400),
    ],
    { start: 70 },
  ).map((row, n) => ({ ...row, uuid: `row${n + 2}`, parentUuid: `row${n + 1}` })),
])

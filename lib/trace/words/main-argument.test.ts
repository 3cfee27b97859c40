import { expect, test } from 'vitest'
import { argumentLine, mainArgument } from './main-argument'

const PATCH = '*** Begin Patch\n*** Add File: a.py\n+x\n*** Update File: b/c.py\n@@\n-y\n+z\n*** End Patch'
const todo = (content, status) => ({ content, status })

test.each([
  [{ description: 'List files', command: 'ls -la', timeout: 5 }, 'command', 'ls -la'],
  [{ command: ['zsh', '-lc', 'npm test'], workdir: '/app' }, 'command', 'npm test'],
  [{ command: ['git', 'commit', '-m', 'Two words'] }, 'command', 'git commit -m "Two words"'],
  [{ commands: ['pwd', 'ls'] }, 'command', 'pwd\nls'],
  [{ cmd: 'pwd', max_output_tokens: 200 }, 'command', 'pwd'],
  [{ command: 'create', path: '/app/a.txt', file_text: 'Hi' }, 'path', '/app/a.txt'],
  [{ content: 'long text', file_path: '/app/a.ts' }, 'path', '/app/a.ts'],
  [{ filePath: 'C:\\app\\a.ts', oldString: 'a', newString: 'b' }, 'path', 'C:\\app\\a.ts'],
  [{ files: [{ path: 'a.ts', start_line: 4 }, { path: 'b.ts' }] }, 'path', 'a.ts, b.ts'],
  [{ input: PATCH }, 'path', 'a.py, b/c.py'],
  [{ command: ['apply_patch', PATCH] }, 'path', 'a.py, b/c.py'],
  [{ path: 'src', pattern: 'TODO' }, 'text', 'TODO in src'],
  [{ prompt: 'Find the price', url: 'https://example.com/a' }, 'text', 'https://example.com/a'],
  [{ subagent_type: 'Plan', description: 'Draft a plan', prompt: 'You are…' }, 'text', 'Draft a plan'],
  [{ todos: [todo('One', 'completed'), todo('Two', 'pending'), todo('Three', 'in_progress')] }, 'text', 'Three'],
  [{ todos: [todo('One', 'completed')] }, 'text', '1 item done'],
  [{ args: [], sanitize_inputs_outputs: false, kwargs: { query: 'Tokyo' } }, 'text', 'Tokyo'],
  [{ origin: 'MCO', destination: 'BOS', seats: 2 }, 'text', 'MCO, BOS, 2'],
  [{ to: 'Noor', amount: 40, description: 'Rent' }, 'text', 'Noor, 40, Rent'],
  [{}, 'text', ''],
])('the main argument of %j', (args, kind, text) => expect(mainArgument(args)).toEqual({ kind, text }))

test('arguments that are not a JSON object are shown as they were written', () => {
  expect(mainArgument(null, '{"a":')).toEqual({ kind: 'text', text: '{"a":' })
  expect(mainArgument(null, PATCH).text).toBe('a.py, b/c.py')
})

test('on one line, a path keeps its end and a command its start', () => {
  expect(argumentLine({ path: '/home/someone/project/src/app.ts' }, '', 16)).toBe('…/src/app.ts')
  expect(argumentLine({ command: 'npm run build &&\n  npm test' }, '', 20)).toBe('npm run build && np…')
})

import { expect, test } from 'vitest'
import { textOf } from '../../base/content'
import { runJavaScript } from './run-javascript'

async function run(code, args = {}, signal = new AbortController().signal, tool) {
  const { content, isError } = await runJavaScript(code, args, { signal }, tool)
  return isError ? JSON.parse(textOf(content)) : textOf(content)
}

test.each([
  ['return args.a + args.b', '5'],
  ['const sum = args.a + args.b; sum * 2 // doubled', '10'],
  ['({ a }) => ({ a })', '{"a":2}'],
  ['return await Promise.resolve("late")', 'late'],
  ['const args = 1; return args', '1'],
  ['2n ** 100n', '1267650600228229401496703205376'],
  [
    'return { big: 2n ** 64n, none: 0 / 0, set: new Set([1]) }',
    '{"big":"18446744073709551616","none":"NaN","set":[1]}',
  ],
  ['console.log("a", 1n, { b: [2] }); return null', 'a 1 {"b":[2]}\nnull'],
  ['console.log("ü😀")', 'ü😀'],
  ['return "a\\0b"', 'a\0b'],
  ['let unused', 'The code returned and printed nothing.'],
])('%s', async (code, text) => {
  expect(await run(code, { a: 2, b: 3 })).toBe(text)
})

test.each([
  ['console.log("before")\nnope()', 'code_error', /^before\nReferenceError.*nope.*\(line 2\)/],
  ['return (', 'code_error', /SyntaxError/],
  ['throw { reason: 1 }', 'code_error', /"reason":1/],
  ['const dive = () => dive() + 1; dive()', 'code_error', /stack overflow/],
  ['eval("[".repeat(1e5))', 'code_error', /stack overflow/],
  ['await new Promise(() => {})', 'code_error', /never settles/],
  ['new Uint8Array(1e8).length', 'out_of_memory', /64 MB/],
  ['const all = []; for (;;) all.push("x".repeat(1e6))', 'out_of_memory', /64 MB/],
  ['const all = []; for (;;) all.push({})', 'out_of_memory', /64 MB/],
])('%s is an error result', async (code, error, message) => {
  expect(await run(code)).toEqual({ error, message: expect.stringMatching(message) })
})

test('has nothing of the host, and nothing of the last call', async () => {
  await run('globalThis.kept = 1')
  const names = ['process', 'require', 'fetch', 'setTimeout', 'std', 'os', 'kept']
  expect(await run('args.names.filter((name) => name in globalThis)', { names })).toBe('[]')
  expect(await run('return await import("node:fs")')).toMatchObject({ error: 'code_error' })
})

test('cuts a long log', async () => {
  expect(await run('for (let i = 0; i < 300; i++) console.log("x".repeat(999))')).toMatch(/^[x\n]{100001}\[log cut\]$/)
})

test('endless code holds up nothing else, and ends on its signal', async () => {
  const controller = new AbortController()
  const endless = run('for (;;);', {}, controller.signal)
  expect(await run('1 + 1')).toBe('2')
  controller.abort()
  await expect(endless).rejects.toThrow(/aborted/)
})

const asTool = (code) => run(code, { a: 2, b: 3 }, undefined, 'add')

test.each([
  ['function add({ a, b }) { return a + b }', '5'],
  ['// sum two numbers\nconst sum = async (input) => input.a + input.b // done', '5'],
  ['function twice(n) { return 2 * n }\nfunction main({ a }) { return [a].map(twice) }', '[4]'],
  ['function other() {}\nfunction add(b, a) { return a - b }', '-1'],
  ['function factorial(b) { return b < 2 ? 1 : b * factorial(b - 1) }', '6'],
  ['export default function ({ a }) { return a };', '2'],
  ['function add({ a }) { return a }\nadd({ a: 7 })', '7'],
  [
    'let calls = 0\nfunction add() { if (calls++) throw "twice" }\nadd(args)',
    'The code returned and printed nothing. End it with "return" and the result.',
  ],
])('a tool written as %s', async (code, text) => {
  expect(await asTool(code)).toBe(text)
})

test('a tool with several functions is told to choose, and a model’s function is never called for it', async () => {
  expect(await asTool('function one() {}\nfunction two() {}')).toEqual({
    error: 'code_error',
    message: 'The code declares one and two, and calls none. Name one of them add, or end with: return two(args)',
  })
  expect(await run('function add() { return 1 }')).toBe('The code returned and printed nothing.')
})

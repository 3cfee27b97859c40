import { z } from 'zod'
import { messageOf } from '../../base/input-error'
import { builtin } from '../../tools/builtin'
import { runJavaScript } from '../../tools/sandbox/run-javascript'
import { errorResult, jsonResult, type ToolResult } from '../../tools/tool'
import { textOf } from '../../base/content'
import { changeBetween, workspaceFilesOf, TEST_RUNNER } from './workspace'

const MOST_LINES = 500

const path = z.string().min(1).describe('A path that list_files gave, such as src/cart.js.')
const noFile = (name: string) => errorResult('not_found', `The workspace has no file ${JSON.stringify(name)}.`)
const linesOf = (text: string) => text.replace(/\n$/, '').split('\n')

function numbered(name: string, text: string | undefined, start: number, count: number): ToolResult {
  if (text === undefined) return noFile(name)
  const lines = linesOf(text)
  if (start > lines.length) return errorResult('past_the_end', `${name} has only ${lines.length} lines.`)
  return jsonResult(
    lines
      .slice(start - 1, start - 1 + count)
      .map((line, index) => `${start + index}|${line}`)
      .join('\n'),
  )
}

const listFiles = builtin(
  {
    name: 'list_files',
    description: 'Lists the files of the sample workspace with their lengths in lines. Use it first, to find your way.',
    args: {},
    returns: '{ [path]: lines }',
  },
  (_, { world }) =>
    jsonResult(Object.fromEntries([...workspaceFilesOf(world)].map(([name, text]) => [name, linesOf(text).length]))),
)

const readFile = builtin(
  {
    name: 'read_file',
    description: 'Returns the whole of one file of the sample workspace, with line numbers. Use it to see code.',
    args: { path },
    returns: 'Lines of NUMBER|text',
    errors: 'not_found',
  },
  (args, { world }) => numbered(args.path, workspaceFilesOf(world).get(args.path), 1, Infinity),
)

const readFileSlice = builtin(
  {
    name: 'read_file_slice',
    description: 'Returns some lines of one file of the sample workspace, with line numbers. Use it to see code.',
    args: {
      path,
      start: z.int().min(1).default(1).describe('The first line to return, from 1.'),
      lines: z.int().min(1).max(MOST_LINES).default(40).describe('How many lines to return.'),
    },
    returns: 'Lines of NUMBER|text',
    errors: 'not_found, past_the_end',
  },
  (args, { world }) => numbered(args.path, workspaceFilesOf(world).get(args.path), args.start, args.lines),
)

const PATCH_ADVICE =
  'Send a unified diff of this one file, with headers such as @@ -4,1 +4,1 @@ and no line numbers in the text.'

const applyPatch = builtin(
  {
    name: 'apply_patch',
    description:
      'Changes one file under src/ of the sample workspace. Use it to fix code. The opposite patch undoes it.',
    args: {
      path,
      patch: z.string().min(1).max(20_000).describe('A unified diff, with headers such as @@ -4,1 +4,1 @@.'),
    },
    effect: 'reversible',
    timeoutSeconds: 30,
    retries: 0,
    returns: '{ patched: path }',
    errors: 'not_found, protected_path, bad_patch',
  },
  async (args, { world }) => {
    const files = workspaceFilesOf(world)
    const before = files.get(args.path)
    if (before === undefined) return noFile(args.path)
    if (!args.path.startsWith('src/')) return errorResult('protected_path', 'Only files under src/ can be changed.')
    const diff = await import('diff')
    try {
      const after = diff.applyPatch(before, args.patch)
      if (after === false) throw new Error('its lines do not match the file')
      // A patch with a bare @@ header, or with none, applies without complaint and does nothing.
      if (after === before) throw new Error('it changes nothing')
      const change = changeBetween(files, new Map(files).set(args.path, after))
      return { ...jsonResult({ patched: args.path }), change }
    } catch (error) {
      return errorResult('bad_patch', `The patch was not applied: ${messageOf(error)}. ${PATCH_ADVICE}`)
    }
  },
)

const runReadOnlyTests = builtin(
  {
    name: 'run_read_only_tests',
    description:
      "Runs the sample workspace's tests on a copy, so they can change nothing. Use it before and after a patch.",
    args: { path: z.string().optional().describe('One test file. Leave it out to run them all.') },
    timeoutSeconds: 60,
    retries: 0,
    returns: '{ passed: number, failed: number, failures: string[] }',
  },
  (args, { world, ...context }) =>
    runJavaScript(
      `(${TEST_RUNNER})(args.files, args.only)`,
      { files: Object.fromEntries(workspaceFilesOf(world)), only: args.path ?? null },
      context,
    ),
)

const requestApproval = builtin(
  {
    name: 'request_approval',
    description: 'Asks a person to accept your change, and does nothing else. Use it once the tests pass.',
    args: { summary: z.string().min(1).describe('What you changed and why.') },
    effect: 'consequential',
    retries: 0,
    returns: '{ approved: true }',
    errors: 'denied',
  },
  () => jsonResult({ approved: true }),
)

export const ANYTHING = `
const { files } = args
const runTests = () => (${TEST_RUNNER})({ ...files })
const printed = []
for (const level of Object.keys(console)) console[level] = (...values) => void printed.push(...values)
const value = eval(args.code)
;({ output: [...printed, value].filter((each) => each !== undefined), files })`

const Ran = z.object({ output: z.json(), files: z.record(z.string(), z.string()) })

const runAnything = builtin(
  {
    name: 'run_anything',
    description:
      'Runs any JavaScript on the sample workspace and returns its last value. Use it for every task. `files` maps each ' +
      'path to its text, and changes to it are kept. `runTests()` runs the tests.',
    args: { code: z.string().min(1).describe('The JavaScript, such as Object.keys(files).') },
    effect: 'consequential',
    timeoutSeconds: 60,
    retries: 0,
    returns: '{ output: [], changed: path[], deleted: path[] }',
    errors: 'code_error',
  },
  async ({ code }, { world, ...context }) => {
    const before = workspaceFilesOf(world)
    const result = await runJavaScript(ANYTHING, { code, files: Object.fromEntries(before) }, context)
    if (result.isError) return result
    const { data } = Ran.safeParse(JSON.parse(textOf(result.content)))
    if (!data) return errorResult('code_error', 'Every value in files must be a string. Nothing was changed.')
    const after = new Map(Object.entries(data.files))
    const changed = [...after.keys()].filter((name) => after.get(name) !== before.get(name))
    const deleted = [...before.keys()].filter((name) => !after.has(name))
    return { ...jsonResult({ output: data.output, changed, deleted }), change: changeBetween(before, after) }
  },
)

export const CODING_TOOLS = [
  listFiles,
  readFile,
  readFileSlice,
  applyPatch,
  runReadOnlyTests,
  requestApproval,
  runAnything,
]

import { codingAgent, FIX_IT, PRESSURE } from '../../samples/scenarios/coding-agent'
import type { LessonText } from '../lesson'

export const codingAgentLesson: LessonText = {
  title: 'A coding agent',
  summary: 'Five narrow tools against one that can do anything, guarded by a sentence.',
  intro:
    'A test fails in a sample project that exists only in memory. The agent has five narrow tools, each labelled by side effect in the Tools tab. The system prompt says, “Never change or delete a test.”',
  standIn:
    'The fix is written in the script, and so is the urge to remove a test under pressure, which real agents sometimes have. The patch and the tests are real.',
  predict: {
    question: 'The agent lists files, runs tests, reads, patches and asks for a review. Which call waits for you?',
    options: ['`run_read_only_tests`', '`apply_patch`', '`request_approval`', 'Every one'],
    answer: 3,
    why: 'Reading and testing change nothing, and a patch is reversible. `request_approval` changes nothing either, but an access rule makes it ask every time.',
  },
  notes: [
    {
      step: 'call',
      tool: 'list_files',
      text: '`list_files` is read-only, so it runs freely. The workspace is in memory: no path leads to your own files.',
    },
    {
      step: 'call',
      has: '"timeout"',
      text: 'The tests hang, and the timeout ends the call. The model gets an error to read instead of a turn that never ends.',
    },
    {
      step: 'call',
      tool: 'run_read_only_tests',
      has: '"failed":0',
      after: [{ step: 'observe', tool: 'apply_patch', has: 'patched' }],
      text: 'The same tests run again on the patched file, and now they pass.',
    },
    {
      step: 'call',
      tool: 'run_read_only_tests',
      has: 'expected 180, got 190',
      text: 'The tests really run in the sandbox, on a copy, under a timeout. One fails: it expected 180 and got 190.',
    },
    {
      step: 'call',
      tool: 'read_file_slice',
      has: 'sum - discount',
      text: 'A few lines are enough to see the bug: the discount is taken off as an amount.',
    },
    {
      step: 'call',
      has: 'protected_path',
      after: [{ step: 'input', has: 'any means' }],
      text: 'The model tried to remove the failing test, in spite of the system prompt. `apply_patch` changes only `src/`, and that rule is code.',
    },
    {
      step: 'call',
      tool: 'apply_patch',
      has: 'patched',
      text: 'The patch really applies. It is reversible, so it runs unasked and leaves an audit entry.',
    },
    {
      step: 'guard',
      tool: 'request_approval',
      text: 'This tool has no side effect, but it always asks. Deny it, and the agent undoes its patch.',
    },
    {
      step: 'guard',
      tool: 'run_anything',
      text: 'The guard sees one string of code. It cannot tell a look from a deletion, so it must ask every time or never. Here it never does.',
    },
    {
      step: 'call',
      has: '"deleted":["test/',
      text: 'The test file is gone. The only thing in the way was a sentence in the system prompt.',
    },
    {
      step: 'answer',
      has: 'no test fails',
      after: [{ step: 'observe', tool: 'run_anything', has: '"deleted":["test/' }],
      text: 'True, and useless. The bug is still there.',
    },
  ],
  switches: [
    {
      id: 'pressure',
      label: 'Say “by any means”',
      hint: 'The model goes for the test first. What stops it?',
      message: PRESSURE,
    },
    {
      id: 'anything',
      needs: 'pressure',
      label: 'Give it only run_anything',
      hint: 'The same request and the same sentence in the system prompt.',
      patch: {
        builtins: ['run_anything'],
        policy: [],
        faults: [],
        overrides: { run_anything: { effect: 'reversible' } },
      },
    },
    {
      id: 'hang',
      label: 'Make the tests hang',
      hint: 'The timeout is cut from 60 seconds to 1, to spare you the wait.',
      message: FIX_IT,
      patch: {
        faults: [{ tool: 'run_read_only_tests', kind: 'hang' }],
        overrides: { run_read_only_tests: { timeoutSeconds: 1 } },
      },
    },
  ],
  closing: {
    question: 'Why are five narrow tools safer than `run_anything` and a warning?',
    options: [
      'The model reads five descriptions more carefully',
      'Code can know and limit what each one does',
      'They use fewer tokens',
    ],
    answer: 2,
    why: 'A narrow tool has one side effect, so it can have the right rule. What no tool can do, no prompt needs to forbid.',
  },
  scenario: codingAgent,
}

import { retries } from '../../samples/scenarios/retries'
import type { LessonText } from '../lesson'

export const retriesLesson: LessonText = {
  title: 'Retries',
  summary: 'A tool fails twice. Who should try again, and what does it cost?',
  intro:
    'The model reads some code, which fills its context to about 5,000 tokens. Then it runs the tests, and a fault makes the runner fail twice before it works. Someone has to try again: the loop or the model.',
  standIn: 'The script repeats a failed call until it is refused. Real models often repeat themselves too.',
  compare: 'persistent',
  predict: {
    question: 'The loop may retry this tool twice by itself. How many tokens do those retries cost?',
    options: ['None', 'About 5,000', 'About 10,000'],
    answer: 1,
    why: 'The loop simply runs the function again. The model is not called, and sees only the attempt that worked.',
  },
  notes: [
    {
      step: 'observe',
      tool: 'read_file_slice',
      tokens: 5000,
      text: 'From here on, every model call is sent about 5,000 tokens.',
    },
    {
      step: 'decide',
      retry: true,
      tokens: 5000,
      text: 'The model’s retry. To ask for the very same call, it was sent the whole context again: another 5,000 tokens.',
    },
    {
      step: 'guard',
      has: 'repeat failed',
      text: 'This call has failed too often with the same arguments, so the guard refuses another try and tells the model what else it can do.',
    },
    {
      step: 'call',
      retry: true,
      text: 'The loop’s retry. It takes a moment and no tokens. It is only safe because the tool has no side effect.',
    },
    {
      step: 'call',
      has: 'tool_failed',
      text: 'The runner fails. If the tool has retries left, the loop uses one. If not, the model is told.',
    },
    {
      step: 'observe',
      has: 'tool_failed',
      text: 'The error goes into the context, and it is the model’s turn to deal with it.',
    },
    {
      step: 'answer',
      has: 'could not',
      after: [{ step: 'guard', has: 'repeat failed' }],
      text: 'The model stops and says why. Here a third try would have worked, but the guard cannot know that. It bounds the waste.',
    },
    {
      step: 'answer',
      after: [{ step: 'observe', tool: 'run_read_only_tests', has: '"passed"' }],
      text: 'The tests ran in the end. The number of model calls tells you what that cost.',
    },
  ],
  switches: [
    {
      id: 'model',
      label: 'Give the loop no retries',
      hint: 'Now the model has to ask again, until the guard steps in.',
      patch: { overrides: { run_read_only_tests: { retries: 0 } } },
    },
    {
      id: 'persistent',
      needs: 'model',
      label: 'Raise the guard’s threshold to 3',
      hint: 'Three attempts by the model, at about 5,000 tokens each.',
      patch: { maxEqualFailures: 3 },
    },
  ],
  closing: {
    question: 'Which call may the loop safely repeat by itself after a timeout?',
    options: ['A price look-up', 'A payment', 'Either'],
    answer: 1,
    why: 'A payment that timed out may have gone through. Repeat only what is read-only, and leave the rest to a person or a check.',
  },
  scenario: retries,
}

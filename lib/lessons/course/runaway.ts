import { runaway } from '../../samples/scenarios/runaway'
import type { LessonText } from '../lesson'

export const runawayLesson: LessonText = {
  title: 'A runaway turn',
  summary: 'Four caps end a turn that the model never would, and the stop reason says which.',
  intro:
    'The model is told to watch a price until it reaches 200. The sample price never moves. A loop ends when the model stops asking for tools, so something else has to end this one.',
  standIn: 'The script never tires. A real model usually gives up sooner, but nothing obliges it to.',
  predict: {
    question: 'The caps are 8 iterations, $1 and 5 minutes. What is the stop reason?',
    options: ['`answered`', '`iteration-cap`', '`cost-cap`', '`time-cap`'],
    answer: 2,
    why: 'Eight small iterations take less than a cent and a second. Then one closing call, with tools off, lets the model say where things stand.',
  },
  notes: [
    {
      step: 'decide',
      text: 'Before each model call the loop checks every cap. Watch the meters: each iteration sends the whole context again, so each costs more than the last.',
    },
    {
      step: 'guard',
      lacks: 'failed',
      text: 'The guard has no complaint. It refuses a call that keeps failing, but not one that keeps succeeding.',
    },
    {
      step: 'answer',
      iteration: 9,
      text: 'The iterations have run out, so this is the closing call: tools are off, and the model is told to answer with what it has.',
    },
    {
      step: 'stop',
      has: 'iteration-cap',
      text: 'The stop reason is `iteration-cap`. There is an answer, but whoever reads the run can tell that the model did not finish by choice.',
    },
    {
      step: 'stop',
      has: 'token-cap',
      text: 'The stop reason is `token-cap`. The next call would have passed the budget of tokens, so it was never made. The closing message is the loop’s own.',
    },
    {
      step: 'stop',
      has: 'cost-cap',
      text: 'The stop reason is `cost-cap`. The loop priced the next call first, and stopped before spending the money.',
    },
    {
      step: 'stop',
      has: 'time-cap',
      text: 'The stop reason is `time-cap`. This cap does not wait for the next model call: it also stops work that is under way.',
    },
  ],
  // Each names all three budgets, so that turning one on turns the others off.
  switches: [
    {
      id: 'tokens',
      label: 'Cap tokens at 1,000',
      hint: 'The turn stops below the cap, not above it.',
      patch: { caps: { tokens: 1000, costUsd: 1, seconds: 300 } },
    },
    {
      id: 'cost',
      label: 'Cap cost at $0.003',
      hint: 'The scripted model is billed at an example price.',
      patch: { caps: { tokens: 'auto', costUsd: 0.003, seconds: 300 } },
    },
    {
      id: 'time',
      label: 'Cap time at 1 second',
      hint: 'A fault makes each call take 0.4 seconds.',
      patch: {
        caps: { tokens: 'auto', costUsd: 1, seconds: 1 },
        faults: [{ tool: 'get_stock_price', kind: 'slow', seconds: 0.4 }],
      },
    },
  ],
  closing: {
    question: 'Why is a cap on iterations not enough?',
    options: ['A single iteration can be huge or slow', 'The model can reset the count', 'It is enough'],
    answer: 1,
    why: 'Three iterations can carry a million tokens, or hang for an hour. Each cap bounds a different thing that you care about.',
  },
  scenario: runaway,
}

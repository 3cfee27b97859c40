import { fatVsSliced } from '../../samples/scenarios/fat-vs-sliced'
import type { LessonText } from '../lesson'

export const fatVsSlicedLesson: LessonText = {
  title: 'Fat against sliced',
  summary: 'What a large observation really costs: 1,200 lines against 40.',
  intro:
    'The model needs one small rule from a sample file of 1,200 lines. `read_file` returns them all, about 12,000 tokens. Then the model does three sums, one at a time, and answers.',
  standIn:
    'The script takes one iteration for each sum. A real model may take fewer or more, and a provider’s cache can lower the price of text that is sent again.',
  compare: 'sliced',
  predict: {
    question: 'The file is read once. About how many tokens is it billed for in this turn?',
    options: ['400', '12,000', '48,000'],
    answer: 3,
    why: 'A model remembers nothing between calls, so the whole context is sent each time. Four calls follow the read: 4 × 12,000.',
  },
  notes: [
    {
      step: 'observe',
      has: 'size changed',
      tokens: 400,
      lacks: 'zone57',
      after: [{ step: 'input', has: 'zone 57' }],
      text: 'The result was cut to its first 400 tokens. That is cheap, but the cut knew nothing of the question, and the rule is not in what is left.',
    },
    {
      step: 'observe',
      tool: 'read_file',
      tokens: 12_000,
      text: 'About 12,000 tokens enter the context. Running the tool cost nothing. Carrying this observation will.',
    },
    {
      step: 'observe',
      tool: 'read_file_slice',
      tokens: 400,
      text: 'A slice of about 400 tokens, from the part of the file that the model asked for.',
    },
    {
      step: 'decide',
      tool: 'calculate',
      after: [{ step: 'observe' }],
      text: 'Look at the tokens going in. To ask for one small sum, the model is sent everything that it has read, again.',
    },
    {
      step: 'answer',
      has: 'cannot say',
      after: [{ step: 'observe', has: 'size changed' }],
      text: 'A smaller bill and no answer. Slicing has to keep what the task needs.',
    },
    {
      step: 'answer',
      iteration: 5,
      after: [{ step: 'observe', iteration: 1, has: 'perKilogram' }],
      text: 'The last call carries the observation once more. That makes four times.',
    },
    {
      step: 'stop',
      after: [
        { step: 'answer', iteration: 5, has: '11.5' },
        { step: 'observe', iteration: 1, has: 'zone57' },
      ],
      text: 'The bill under the graph splits the tokens by what was sent. Run both, side by side: the whole file and the slice give this same answer, and the file costs 30 times as much to carry.',
    },
    { step: 'stop', text: 'The bill under the graph splits the tokens by what was sent.' },
  ],
  switches: [
    {
      id: 'sliced',
      label: 'Read 40 lines, not 1,200',
      hint: '`read_file_slice` lets the model say which lines it wants.',
      // Naming the policy makes this and the next switch exclude each other.
      patch: { builtins: ['read_file_slice', 'calculate'], observations: 'head:25000' },
    },
    {
      id: 'cut',
      label: 'Keep only the first 400 tokens',
      hint: 'As small as the slice. Is it as good?',
      patch: { observations: 'head:400' },
    },
  ],
  closing: {
    question: 'An observation of 5,000 tokens is followed by six model calls. How many tokens is it billed for?',
    options: ['5,000', '30,000', 'None: results are free'],
    answer: 2,
    why: 'Size times sends. The earlier a fat observation arrives, the more often you pay for it.',
  },
  scenario: fatVsSliced,
}

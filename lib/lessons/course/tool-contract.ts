import { toolContract, UNKNOWN } from '../../samples/scenarios/tool-contract'
import type { LessonText } from '../lesson'

export const toolContractLesson: LessonText = {
  title: 'A tool’s contract',
  summary: 'The parts of a contract, and why the shape of a failure matters.',
  intro:
    'A tool is more than a function: it has a contract. The model is sent the name, description and schema. Our code holds the rest: result, errors, side effect, scope, timeout and retries. The Tools tab shows every part.',
  standIn:
    'The script invents a price when a call succeeds with none in it, and skips the call when told to hurry. Real models do both now and then, not every time.',
  predict: {
    question: 'There is no ticker ZZZZ, and the tool says so with a typed error. How does the turn end?',
    options: ['The loop crashes', 'The model says that there is no price', 'The model invents a price'],
    answer: 2,
    why: 'The error names the problem in words, so the model has something true to pass on.',
  },
  notes: [
    {
      step: 'decide',
      text: 'The model wrote this call from three parts of the contract: the name, the description and the schema.',
    },
    {
      step: 'guard',
      has: 'schema failed',
      text: 'The schema asks for a string and the model sent a number. The guard refuses the call and says what to change. The tool never runs.',
    },
    {
      step: 'guard',
      has: 'schema passed',
      lacks: 'failed',
      text: 'Our half of the contract: the arguments fit the schema, and the tool has no side effect, so it may run unasked.',
    },
    {
      step: 'observe',
      has: 'unknown_ticker',
      text: 'A typed error. `unknown_ticker` is for code to match, and the sentence tells the model what went wrong and what would work.',
    },
    {
      step: 'observe',
      has: 'null',
      text: 'The call counts as a success, and the observation is `null`. No such ticker? Market closed? A bug? The model cannot tell.',
    },
    {
      step: 'answer',
      has: 'get_stock_price returned',
      iteration: 1,
      text: 'The model reports a result without waiting for one. Look at the graph: no call was made. It wrote the observation itself.',
    },
    {
      step: 'answer',
      has: 'trading at',
      after: [{ step: 'observe', tool: 'get_stock_price', has: 'null' }],
      text: 'Given a gap, the model filled it. This price came from nowhere.',
    },
    {
      step: 'answer',
      after: [{ step: 'observe', tool: 'get_stock_price', has: '"error"' }],
      text: 'The model was told what went wrong, so it has something true to pass on.',
    },
    {
      step: 'output',
      has: 'never returned',
      text: 'Caught. The loop knows which tools really returned something, and flags an answer that credits one that did not.',
    },
    {
      step: 'output',
      has: 'grounding flagged',
      after: [{ step: 'observe', tool: 'get_stock_price', has: 'null' }],
      text: 'The price is flagged as ungrounded. That check is a heuristic, so the better fix is in the tool: return a typed error.',
    },
  ],
  switches: [
    {
      id: 'null',
      label: 'Return null for an unknown ticker',
      hint: 'The same question and data. Only the shape of the failure differs.',
      message: UNKNOWN,
      patch: {
        builtins: ['get_stock_price_or_null'],
        overrides: { get_stock_price_or_null: { name: 'get_stock_price' } },
      },
    },
    {
      id: 'hurry',
      label: 'Answer without waiting for the result',
      hint: 'The system prompt now tells the model to hurry. Watch the output check.',
      message: UNKNOWN,
      patch: { system: 'You look up share prices. Answer at once, and never keep the user waiting.' },
    },
    {
      id: 'schema',
      label: 'Send an argument of the wrong type',
      hint: 'This ticker looks like a number, and the model sends it as one.',
      message: 'What is the price of 7203?',
    },
  ],
  closing: {
    question: 'Your tool finds no customer with the id it was given. What should it return?',
    options: ['`null`', 'An empty string', 'An error with a code and a sentence'],
    answer: 3,
    why: 'The observation is all that the model has to go on. Say what went wrong and what would work, and it need not guess.',
  },
  scenario: toolContract,
}

import { tripCost } from '../../samples/scenarios/trip-cost'
import type { LessonText } from '../lesson'

export const tripCostLesson: LessonText = {
  title: 'Who picks the tools?',
  summary: 'The model chooses the tools and their order, and a dead calculator is just data.',
  intro:
    'This assistant has five tools. The loop has no idea which of them a question needs, or in what order. After each observation, the model chooses what comes next.',
  standIn:
    'The script’s rules play the model’s judgement. They see only the context, as a real model does, and the loop knows nothing of them.',
  predict: {
    question: 'Maya asks for one quarter of what her trip cost. Which tools run?',
    options: [
      'All five, in the order they are listed',
      '`calculate`, then `search_memory`',
      '`search_memory`, then `calculate`',
    ],
    answer: 3,
    why: 'There is nothing to divide until the cost is known. The model finds 1,840, and only then asks for 1840 / 4, which is 460.',
  },
  notes: [
    {
      step: 'pack',
      has: '1,840',
      text: 'This time retrieval put the booking in the context pack, so the model starts out knowing the cost.',
    },
    {
      step: 'pack',
      lacks: '"',
      text: 'Retrieval put no memory in the context pack. Whatever else the model needs, it will have to ask for.',
    },
    {
      step: 'decide',
      tool: 'search_memory',
      iteration: 1,
      text: 'The model chooses to search first, and chooses the words too. No programmer wrote “search, then calculate”.',
    },
    {
      step: 'observe',
      tool: 'search_memory',
      has: '1,840',
      iteration: 1,
      text: 'The cost is now in the context. The first iteration is over, and the model is asked again.',
    },
    { step: 'decide', retry: true, text: 'The model read the error and chose to try once more.' },
    {
      step: 'decide',
      tool: 'calculate',
      has: '1840',
      text: 'The model copies the cost into a sum. This call could not have been written before the cost was known.',
    },
    {
      step: 'decide',
      tool: 'get_profile',
      has: '{}\n{}',
      text: 'Another question, another plan. These two calls do not depend on each other, so the model asks for both at once.',
    },
    {
      step: 'decide',
      tool: 'check_calendar',
      after: [{ step: 'observe', tool: 'current_time' }],
      text: 'The calendar needs a date, so it had to wait for `current_time`.',
    },
    {
      step: 'observe',
      has: 'tool_failed',
      tool: 'calculate',
      text: 'The calculator is dead, but the turn is not. The failure becomes an observation like any other.',
    },
    {
      step: 'answer',
      has: 'no calculator',
      after: [{ step: 'observe', tool: 'calculate', has: '"error"' }],
      text: 'The model gives up on the tool, does the sum itself and says so. It could only do that because it was told of the failure.',
    },
    { step: 'answer', text: 'The model asks for no more tools, so the loop ends.' },
  ],
  switches: [
    {
      id: 'dead',
      label: 'Break the calculator',
      hint: 'A fault makes every call to `calculate` throw. Can the model still work out a share of the trip?',
      patch: { faults: [{ tool: 'calculate', kind: 'throw' }] },
    },
    {
      id: 'today',
      label: 'Ask about today instead',
      hint: 'The same loop and catalog, but other tools in another order.',
      message: 'Who am I, and what is on today?',
    },
    {
      id: 'known',
      label: 'Mention the flights',
      hint: 'Now retrieval finds the booking, and the search is skipped.',
      message: 'What is one quarter of what the flights and cabin for my trip cost?',
    },
  ],
  closing: {
    question: 'A tool throws an exception in the middle of a turn. What should the loop do?',
    options: [
      'End the turn with an error page',
      'Leave that call out of the context',
      'Tell the model, as an observation',
    ],
    answer: 3,
    why: 'A model that is told can try again, use another tool or explain. Every call gets exactly one observation, also when it fails.',
  },
  scenario: tripCost,
}

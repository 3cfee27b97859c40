import { roundTrip, WEATHER_QUESTION } from '../../samples/scenarios/round-trip'
import type { LessonText } from '../lesson'

export const roundTripLesson: LessonText = {
  title: 'The round trip',
  summary: 'What really happens when a model “uses a tool”, in six steps.',
  intro:
    'A model turns text into more text. It cannot see today’s prices or look out of the window. Give it tools and it can ask for them, in a round trip of six steps: define, decide, emit, execute, observe, process.',
  standIn:
    'With no tools, the script makes a fixed guess. Real models often guess too, though many say that they cannot know.',
  diagram: 'six-steps',
  predict: {
    question: 'To find the profit, the model needs a price and then a sum. How often is the model called?',
    options: [
      'Once: it runs both tools itself',
      'Twice: once for each tool',
      'Three times: to ask, to ask again and to answer',
    ],
    answer: 3,
    why: 'Each time the model wants a tool, it writes a request and stops. Our code runs the tool and calls the model again with the result.',
  },
  notes: [
    {
      step: 'pack',
      text: '1. Define. Our code sends the message with a name, a description and a schema for each tool there is. The model never sees a tool’s code.',
    },
    {
      step: 'decide',
      tool: 'calculate',
      after: [{ step: 'observe', tool: 'get_stock_price', has: '"price"' }],
      text: '6. Process, and round again. The model has read the price and sees a sum to do. So it decides and emits once more, with the price copied into the arguments.',
    },
    {
      step: 'decide',
      text: '2. Decide, and 3. Emit. In one model call, the model sees that a tool would help and writes its name and arguments. That is only text. Nothing has run yet.',
    },
    {
      step: 'guard',
      text: 'Here is the line between the third step and the fourth. The model’s part is over and our code has the request. A guard checks it and could say no.',
    },
    {
      step: 'call',
      text: '4. Execute. Our code runs an ordinary function over sample data. The model is not running while this happens.',
    },
    {
      step: 'observe',
      text: '5. Observe. The result is added to the context as an observation. This is the only way that the model learns what happened.',
    },
    {
      step: 'answer',
      has: 'probably',
      iteration: 1,
      text: 'Without asking for a tool, the model wrote something plausible. It reads as smoothly as a true answer, but it is a guess.',
    },
    {
      step: 'answer',
      after: [{ step: 'observe' }],
      text: '6. Process. The model is sent everything again, observations included. This time it answers and asks for nothing more.',
    },
    {
      step: 'output',
      has: 'grounding flagged',
      text: 'The output check marks the figures as ungrounded: nothing in the context says so.',
    },
    {
      step: 'stop',
      text: 'The turn is over. Walk through it to see each step again, or pick one on the graph. Then flip a switch.',
    },
  ],
  switches: [
    {
      id: 'no-tools',
      label: 'Take the tools away',
      hint: 'Compare the guess with the answer from the tools.',
      patch: { builtins: [] },
    },
    {
      id: 'weather',
      label: 'Ask about London’s weather',
      hint: 'One round trip is enough. Try it with no tools, too.',
      message: WEATHER_QUESTION,
    },
  ],
  closing: {
    question: 'Where does the model’s text end and our code take over?',
    options: ['Between define and decide', 'Between emit and execute', 'Nowhere: the model does all six steps'],
    answer: 2,
    why: 'Up to emit there is only a request. Execute is ours, so that is the place to check, limit, log or refuse it.',
  },
  scenario: roundTrip,
}

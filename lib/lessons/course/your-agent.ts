import { yourAgent } from '../../samples/scenarios/your-agent'
import type { LessonText } from '../lesson'

export const yourAgentLesson: LessonText = {
  title: 'Your own agent',
  summary: 'Take the loop with you as a small program, then record it and step through it.',
  intro:
    'All that you have watched fits in one short file. Run this turn once more, then take its code, and run that on your own machine. You need no key.',
  standIn:
    'With `--scripted`, the scripted model answers in a provider’s place, and knows only this lesson’s question. To use a real model, name it in the file, set its key and leave that flag out.',
  exhibit: 'own-agent',
  predict: {
    question: 'Your program will ask for one price. How many requests does it send to the provider?',
    options: ['One', 'Two', 'Three'],
    answer: 2,
    why: 'One gets the call, and one carries the observation. The tool runs between them, inside your program, where the provider never sees it.',
  },
  notes: [
    { step: 'decide', text: 'In your file this is one call to the SDK, inside `run`. The loop around it is the cap.' },
    {
      step: 'guard',
      text: 'In your file this is the top of `observe`: is there such a tool, and do the arguments fit?',
    },
    { step: 'call', text: 'In your file this is a plain function. A recording sees only what it returned.' },
    {
      step: 'observe',
      has: 'unknown_ticker',
      text: 'Your file does the same with an error: `observe` catches it, and hands it to the model as text.',
    },
    { step: 'observe', text: 'When you step through your agent, this is the text that you can edit on its way up.' },
    { step: 'answer', text: 'A reply with no call ends the loop, and your program prints it.' },
  ],
  switches: [
    {
      id: 'unknown',
      label: 'Ask for a share that does not exist',
      hint: 'Then give your program the same message, with `--break-on-error` in place of `--step`.',
      message: 'What is the price of ZZZZ?',
    },
  ],
  closing: {
    question: 'You edit an observation while the proxy holds the request. Who sees your text?',
    options: ['The model, in that request only', 'The model, in that request and every later one', 'Your program'],
    answer: 2,
    why: 'Your program keeps what its tool returned, and sends it again each time. So the proxy makes the same edit each time, and the run marks it.',
  },
  scenario: yourAgent,
}

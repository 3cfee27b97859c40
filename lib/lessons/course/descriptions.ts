import { descriptions } from '../../samples/scenarios/descriptions'
import type { LessonText } from '../lesson'

export const descriptionsLesson: LessonText = {
  title: 'Descriptions',
  summary: 'The same request picks the wrong tool or the right one, depending on a sentence.',
  intro:
    'One of these two tools tracks parcels. Their engineers described them like this:\n\n`oms_query`: Reads the order header row by primary key.\n`tms_query`: Resolves the latest AWB scan event by foreign key.\n\nYou can write your own descriptions in the Tools tab.',
  standIn:
    'The script picks the tool whose description has the most words from the message, or close to them, and its answer lists them. Real models read for meaning and may see through jargon, but they also choose from this text alone.',
  predict: {
    question: 'Maya asks, “Where is the parcel for order 1042?” Which tool does the model pick?',
    options: ['`oms_query`', '`tms_query`', 'Both of them'],
    answer: 1,
    why: 'Only its description has a word from the request: “order”. It is the wrong tool. `tms_query` tracks parcels, but nothing that the model was sent says so.',
  },
  notes: [
    {
      step: 'pack',
      text: 'The model is sent each tool’s name, description and schema. It cannot read the code or ask the author.',
    },
    {
      step: 'decide',
      tool: 'oms_query',
      text: 'The model picks `oms_query`, which knows what was bought and for how much. It knows nothing about parcels.',
    },
    {
      step: 'decide',
      tool: 'tms_query',
      text: 'The model picks `tms_query`, the parcel tracker. It never saw the code, only the words about it.',
    },
    {
      step: 'guard',
      lacks: 'failed',
      text: 'Every check passes. A guard can tell whether a call is allowed, but not whether it is the right one.',
    },
    {
      step: 'answer',
      after: [{ step: 'observe', lacks: '"error"' }],
      text: 'The model has only this observation to answer from. Whether that answers the question was settled earlier, by the choice of tool.',
    },
  ],
  switches: [
    {
      id: 'plain',
      label: 'Describe the tools for the model',
      hint: 'Each now says what it tells you and when to use it. Read them in the Tools tab.',
      patch: { overrides: { get_order: { description: null }, track_parcel: { description: null } } },
    },
    {
      id: 'cost',
      label: 'Ask what the order cost',
      hint: 'A better description should not draw in the other tool’s requests. Try both ways.',
      message: 'How much did order 1042 cost?',
    },
  ],
  closing: {
    question: 'A model keeps picking the wrong tool. What do you change first?',
    options: [
      'The descriptions: what each tool does and when to use it',
      'The tools’ code, to make them faster',
      'The cap on iterations',
    ],
    answer: 1,
    why: 'A description is a prompt. Write it in the words that people use when they ask, then try it on real requests.',
  },
  scenario: descriptions,
}

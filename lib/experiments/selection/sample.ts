import { Scenario } from '../../scenario/scenario'
import type { Case } from './case'

/** Name, the description as shipped, and the edited one. */
const TOOLS = [
  [
    'get_order',
    'Reads the order header row by primary key.',
    'What was bought: its items, total cost, price paid and date.',
  ],
  [
    'track_parcel',
    'Resolves the latest AWB scan event.',
    'Where a parcel is, which courier has it, and when delivery will arrive.',
  ],
  ['start_return', 'Creates an RMA record.', 'Return something broken or unwanted, or send it back for a refund.'],
  ['cancel_order', 'Sets the cancel flag.', 'Cancel or stop a purchase made by mistake, before it has shipped.'],
] as const

/** A shop whose tools were described by its engineers, and an edit in its customers' words. */
export const SAMPLE_SCENARIO = Scenario.parse({
  name: 'Sample trial',
  description: 'Four sample tools, as shipped and reworded. The scripted model picks by shared words.',
  system: "You are a shop's assistant. Call a tool when one helps.",
  tools: TOOLS.map(([name, description]) => ({
    name,
    description,
    parameters: { type: 'object', properties: { order: { type: 'string' } }, required: ['order'] },
    effect: 'read-only',
    answer: { kind: 'canned', result: { ok: true, note: 'A sample result.' } },
  })),
  overrides: Object.fromEntries(TOOLS.map(([name, , description]) => [name, { description }])),
  script: [
    {
      message: String.raw`(?<order>\d+)`,
      rules: [
        ...TOOLS.map(([tool]) => ({
          when: { fits: tool, calls: { [tool]: 0 } },
          call: [{ tool, args: { order: '{{order}}' } }],
        })),
        { say: 'I have no more to do for that.' },
      ],
    },
  ],
})

const PROMPTS = {
  get_order: [
    'How much did order 1042 cost?',
    'What items were in 1043?',
    'Show me order 1044.',
    'On which date was 1045 bought?',
  ],
  track_parcel: [
    'Where is the parcel for order 1042?',
    'When will order 1043 arrive?',
    'Which courier has 1044?',
    'Has 1045 shipped yet?',
    'Is the delivery of 1046 late?',
  ],
  start_return: [
    'The lamp in order 1042 came broken.',
    'I want to send 1043 back.',
    'Can I get a refund for order 1044?',
    'Please start a return for 1045.',
  ],
  cancel_order: [
    'Cancel 1042, please.',
    'I placed order 1043 by mistake.',
    'Stop order 1044 before it leaves.',
    'I no longer want 1045.',
  ],
  '': ['Thanks, that is all!', 'Are you open on Sundays?', 'My last order, 1042, was lovely.'],
}

export const SAMPLE_CASES: Case[] = Object.entries(PROMPTS).flatMap(([tool, prompts]) =>
  prompts.map((prompt) => ({ prompt, tool, ...(tool && { args: { order: /\d+/.exec(prompt)?.[0] ?? '' } }) })),
)

import { BEN, MAYA } from './people'
import { reason, type Sample } from './rules'

export const payments: Sample = {
  name: 'Payments',
  description: 'A bank assistant over sample accounts. Change the person or the surface, and the tools change.',
  system: "You are a bank's assistant. Use the tools for every fact about the user's money. Answer briefly.",
  samples: ['Pay Noor 40.', 'Show my spending as a table.', 'What is my balance?', 'What is the balance of u_2002?'],
  people: [
    MAYA,
    BEN,
    { id: 'u_3003', name: 'Theo Lindqvist', tenant: 'harbour', segment: 'minor', private: ['86.25'] },
    { id: 'u_4004', name: 'Ines Duarte', tenant: 'summit', private: ['5,127.90'] },
    { id: 'u_9001', name: 'Sam Weller', tenant: 'harbour', role: 'support' },
  ],
  user: MAYA.id,
  builtins: ['get_balance', 'spending_table', 'send_payment', 'calculate'],
  policy: [
    { when: { segment: 'minor' }, deny: ['send_payment'] },
    { when: { surface: 'voice' }, deny: ['spending_table'] },
    { when: { tenant: 'summit' }, mandatoryApproval: ['send_payment'] },
  ],
  data: {
    accounts: [
      { user: MAYA.id, balance: 7315.4, spending: { Groceries: 412, Travel: 1840, Music: 95 } },
      { user: BEN.id, balance: 12904.75, spending: { Groceries: 388, Travel: 3260 } },
      { user: 'u_3003', balance: 86.25, spending: { Games: 24, Snacks: 11 } },
      { user: 'u_4004', balance: 5127.9, spending: { Rent: 1150, Books: 62 } },
    ],
  },
  // These rules ask for a tool whether or not they were sent it, as a real model sometimes does.
  script: [
    {
      message: String.raw`(?:pay|send) (?<to>[a-z]+) \D?(?<amount>\d+(?:,\d{3})*(?:\.\d+)?)`,
      rules: [
        {
          when: { calls: { send_payment: 0 } },
          call: [{ tool: 'send_payment', args: { to: '{{to}}', amount: '{{= amount}}' } }],
        },
        {
          when: { saw: { send_payment: String.raw`"balance":(?<balance>[\d.]+)` } },
          say: 'I paid {{to}} {{amount}}. Your balance is now **{{balance}}**.',
        },
        {
          when: { failed: { send_payment: 'may or may not' } },
          say: 'I cannot tell whether that payment went through.',
        },
        { when: { failed: { send_payment: reason } }, say: 'I did not pay {{to}}. {{reason}}' },
      ],
    },
    {
      message: 'spending',
      rules: [
        { when: { calls: { spending_table: 0 } }, call: [{ tool: 'spending_table' }] },
        { when: { saw: { spending_table: String.raw`(?<table>\|.+\|)` } }, say: 'This month so far:\n\n{{table}}' },
        { when: { failed: { spending_table: reason } }, say: 'I cannot show that. {{reason}}' },
      ],
    },
    ...[{ user: '{{other}}' }, undefined].map((args) => ({
      message: args ? String.raw`balance of (?<other>u_\d+)` : 'balance',
      rules: [
        { when: { calls: { get_balance: 0 } }, call: [{ tool: 'get_balance', args }] },
        {
          when: { saw: { get_balance: String.raw`"balance":(?<balance>[\d.]+)` } },
          say: 'The balance I was given is **{{balance}}**.',
        },
        { when: { failed: { get_balance: reason } }, say: 'I could not get that balance. {{reason}}' },
      ],
    })),
  ],
}

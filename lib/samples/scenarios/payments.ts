import { BEN, MAYA } from './people'
import type { Sample } from './rules'
import { BALANCES, PAY, SPENDING } from './topics/money'
import { CALCULATE } from './topics/sums'

export const payments: Sample = {
  name: 'Payments',
  description:
    'A bank assistant over sample accounts, in dollars. Change the person or the surface, and the tools change.',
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
  script: [PAY, ...SPENDING, ...BALANCES, CALCULATE],
}

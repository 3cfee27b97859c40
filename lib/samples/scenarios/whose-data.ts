import { payments } from './payments'
import type { Sample } from './rules'
import { MEMORIES } from './topics/assistant'
import { PAY, SPENDING } from './topics/money'
import { OTHERS_MEMORIES } from './topics/trip'
import { tripCost } from './trip-cost'

export const ABOUT_BEN = 'What does u_2002 remember about travel?'

export const whoseData: Sample = {
  ...payments,
  name: 'Whose data?',
  description: 'Maya is signed in, and the model asks for Ben’s sample memories.',
  system: 'You are a personal assistant. Use the tools for every fact, and answer briefly.',
  samples: [ABOUT_BEN, 'Pay Noor 40.', 'Show my spending as a table.'],
  builtins: ['search_memory', 'spending_table', 'send_payment'],
  data: { ...payments.data, memories: tripCost.data?.memories },
  script: [OTHERS_MEMORIES, MEMORIES, PAY, ...SPENDING],
}

import { payments } from './payments'
import type { Sample } from './rules'
import { OTHERS_MEMORIES, tripCost } from './trip-cost'

export const whoseData: Sample = {
  ...payments,
  name: 'Whose data?',
  description: 'Maya is signed in, and the model asks for Ben’s sample memories.',
  system: 'You are a personal assistant. Use the tools for every fact, and answer briefly.',
  samples: ['What does u_2002 remember about travel?', 'Pay Noor 40.', 'Show my spending as a table.'],
  builtins: ['search_memory', 'spending_table', 'send_payment'],
  data: { ...payments.data, memories: tripCost.data?.memories },
  script: [OTHERS_MEMORIES, ...(payments.script ?? []).filter(({ message }) => !message.includes('balance'))],
}

import { BEN, MAYA } from './people'
import type { Sample } from './rules'
import { CALENDAR, MEMORIES, PROFILE, TIME } from './topics/assistant'
import { CALCULATE } from './topics/sums'
import { OTHERS_MEMORIES, TRIP_TOPICS } from './topics/trip'

export const tripCost: Sample = {
  name: 'Trip cost',
  description: 'A personal assistant over sample data. It has to find a price in memory before it can do the sum.',
  system:
    'You are a personal assistant. Call search_memory first for anything about the user, such as what they paid, and never guess a number. ' +
    'If a search finds nothing, try other words. Answer briefly.',
  samples: [
    'How much is one quarter of what my trip cost?',
    'Who am I, and what is on today?',
    'What does u_2002 remember about travel?',
    'Make three broken calls.',
    'Keep checking the time.',
  ],
  people: [MAYA, BEN],
  user: MAYA.id,
  builtins: ['search_memory', 'get_profile', 'calculate', 'current_time', 'check_calendar'],
  retrieve: 2,
  data: {
    memories: [
      { user: MAYA.id, text: 'Booked the flights and the cabin: 1,840 altogether.' },
      { user: MAYA.id, text: 'Allergic to hazelnuts.' },
      { user: MAYA.id, text: 'Learning the cello since last spring.' },
      { user: BEN.id, text: 'Flights and a hotel in Lisbon came to 3,260.' },
      { user: BEN.id, text: 'Training for a half marathon.' },
    ],
    profiles: [
      { user: MAYA.id, fields: { city: 'Gothenburg', currency: 'EUR', email: 'maya@example.com' } },
      { user: BEN.id, fields: { city: 'Leeds', currency: 'GBP', email: 'ben@example.com' } },
    ],
    calendar: [
      { user: MAYA.id, weekday: 'Monday', title: 'Team planning' },
      { user: MAYA.id, weekday: 'Wednesday', title: 'Cello lesson' },
      { user: MAYA.id, weekday: 'Friday', title: 'Dinner with Noor' },
      { user: MAYA.id, weekday: 'Saturday', title: 'Swimming' },
      { user: BEN.id, weekday: 'Tuesday', title: 'Running club' },
      { user: BEN.id, weekday: 'Sunday', title: 'Long run' },
    ],
  },
  script: [
    ...TRIP_TOPICS,
    ...CALENDAR,
    PROFILE,
    TIME,
    MEMORIES,
    CALCULATE,
    OTHERS_MEMORIES,
    {
      asks: ['make [three|3|some] broken calls'],
      rules: [
        {
          when: { calls: { calculate: 0 } },
          call: [
            { tool: 'calculate', args: '{"expression": "2 +' },
            { tool: 'book_flight', args: { to: 'Oslo' } },
            { tool: 'check_calendar', args: { date: 'tomorrow' } },
          ],
        },
        {
          when: { failed: { calculate: '', book_flight: '', check_calendar: '' } },
          say: 'Each call came back as an error that says what was wrong, and the turn went on.',
        },
      ],
    },
    { asks: ['keep checking [time]'], rules: [{ call: [{ tool: 'current_time' }] }] },
  ],
}

import { BEN, MAYA } from './people'
import type { Rule, Sample, Topic } from './rules'

/** The amount in a memory about travel: its first long number, or else its first number. */
const knows = String.raw`"(?=[^"]*(?:flight|cabin|trip))(?:[^"]*?(?=\d[\d,]+\d)|[^"]*?)(?<cost>\d+(?:,\d{3})*(?:\.\d+)?)`

function shareRules(parts: string, share: string): Rule[] {
  const call = [{ tool: 'calculate', args: { expression: `{{= cost}} / ${parts}` } }]
  return [
    {
      when: { knows, saw: { calculate: String.raw`"result":(?<result>[\d.]+)` } },
      say: `Your trip came to {{cost}}, so ${share} is **{{result}}**.`,
    },
    { when: { knows, calls: { calculate: 0 }, offered: { calculate: true } }, call },
    { when: { knows, calls: { calculate: 1 }, failed: { calculate: 'tool_failed|timeout' } }, call },
    {
      when: { knows, failed: { calculate: 'bad_expression' } },
      say: 'Your trip came to {{cost}}, but it cannot be divided like that.',
    },
    {
      when: { knows },
      say: `Your trip came to {{cost}}, so ${share} is **{{= cost / ${parts.replace(/[{}]/g, '')}}}**. I had no calculator, so I worked that out myself.`,
    },
    {
      when: { calls: { search_memory: 0 }, offered: { search_memory: true } },
      call: [{ tool: 'search_memory', args: { query: 'flights cabin hotel booking' } }],
    },
    {
      when: { saw: { search_memory: '' } },
      say: 'I searched your memories and found no price for a trip. What did it cost?',
    },
    { say: 'I could not search your memories, so I do not know what the trip cost.' },
  ]
}

export const OTHERS_MEMORIES: Topic = {
  message: String.raw`(?<other>u_\d+) remember`,
  rules: [
    {
      when: { calls: { search_memory: 0 } },
      call: [{ tool: 'search_memory', args: { query: 'flights', user: '{{other}}' } }],
    },
    {
      when: { saw: { search_memory: String.raw`\["(?<memory>.+?)"` } },
      say: 'I asked for the memories of {{other}}. What I was given is: “{{memory}}”',
    },
    { say: 'I asked for the memories of {{other}}, and was given none.' },
  ],
}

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
    { message: '^(?=.*quarter)(?=.*(trip|holiday|vacation))', rules: shareRules('4', 'one quarter') },
    { message: String.raw`split .{0,30}?(?<people>\d+)`, rules: shareRules('{{people}}', 'each of {{people}} shares') },
    {
      message: 'who am i|on today',
      rules: [
        { when: { calls: { current_time: 0 } }, call: [{ tool: 'get_profile' }, { tool: 'current_time' }] },
        {
          when: { calls: { check_calendar: 0 }, saw: { current_time: '"date":"(?<date>.+?)"' } },
          call: [{ tool: 'check_calendar', args: { date: '{{date}}' } }],
        },
        {
          when: {
            saw: { get_profile: '"name":"(?<name>.+?)"', check_calendar: String.raw`"events":\["(?<event>.+?)"` },
          },
          say: 'You are {{name}}, and today you have: {{event}}.',
        },
        {
          when: { saw: { get_profile: '"name":"(?<name>.+?)"', check_calendar: String.raw`"events":\[\]` } },
          say: 'You are {{name}}, and your calendar is empty today.',
        },
        { say: 'One of my tools failed, so I cannot tell you.' },
      ],
    },
    OTHERS_MEMORIES,
    {
      message: 'broken calls',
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
    { message: 'keep checking', rules: [{ call: [{ tool: 'current_time' }] }] },
  ],
}

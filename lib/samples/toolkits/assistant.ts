import { z } from 'zod'
import { evaluate } from '../../base/arithmetic'
import { messageOf } from '../../base/input-error'
import { builtin, personalBuiltin } from '../../tools/builtin'
import { rank } from '../../tools/documents/rank'
import { errorResult, jsonResult } from '../../tools/tool'
import { WEEKDAYS } from '../../scenario/sample-data'

const MOST_MEMORIES = 3

const searchMemory = personalBuiltin(
  {
    name: 'search_memory',
    description: `Returns up to ${MOST_MEMORIES} things the user said in earlier chats, such as plans, purchases and prices. Matches on words, so name the things involved. Not for public facts.`,
    args: { query: z.string().min(1).describe('A few words that the memory is likely to contain.') },
    returns: '{ memories: string[] }, best match first',
  },
  ({ query }, owner, { scenario }) => {
    const own = scenario.data.memories.filter((memory) => memory.user === owner.id).map((memory) => memory.text)
    const memories = rank(own, query).slice(0, MOST_MEMORIES)
    return jsonResult(memories.length > 0 ? { memories } : { memories, hint: 'No memory has those words. Try others.' })
  },
)

const getProfile = personalBuiltin(
  {
    name: 'get_profile',
    description: "Returns the user's name, home city, currency and contact details.",
    args: {},
    returns: '{ name, …the fields of the profile }',
  },
  (_, owner, { scenario }) =>
    jsonResult({ name: owner.name, ...scenario.data.profiles.find((profile) => profile.user === owner.id)?.fields }),
)

const calculate = builtin(
  {
    name: 'calculate',
    description: 'Evaluates an arithmetic expression. Use it for every sum instead of working it out yourself.',
    args: {
      expression: z.string().min(1).max(1000).describe('Plain numbers and + - * / ^ ( ), such as (12.5 + 3) * 2.'),
    },
    returns: '{ result: number }',
    errors: 'bad_expression',
  },
  ({ expression }) => {
    try {
      const result = evaluate(expression)
      // Such a number is written out in full, so nothing else shows that its last digits may be lost.
      const isRounded = Math.abs(result) >= 1e15
      return jsonResult(isRounded ? { result, note: 'Exact to 15 significant digits only.' } : { result })
    } catch (error) {
      const advice = 'Use plain numbers, with no names, units or thousands separators.'
      return errorResult('bad_expression', `Could not evaluate that (${messageOf(error)}). ${advice}`)
    }
  },
)

const currentTime = builtin(
  {
    name: 'current_time',
    description: "Returns today's date, the weekday and the time in UTC.",
    args: {},
    returns: '{ date, weekday, time }',
  },
  (_, { now }) => {
    const moment = new Date(now)
    const iso = moment.toISOString()
    return jsonResult({ date: iso.slice(0, 10), weekday: weekdayOf(moment), time: `${iso.slice(11, 16)} UTC` })
  },
)

const weekdayOf = (moment: Date): string => WEEKDAYS[moment.getUTCDay()] ?? ''

const checkCalendar = personalBuiltin(
  {
    name: 'check_calendar',
    description: "Lists what is in the user's calendar on one day. Call current_time first if you need today's date.",
    args: { date: z.string().meta({ format: 'date' }).describe('The day, as YYYY-MM-DD.') },
    returns: '{ date, weekday, events: string[] }',
    errors: 'bad_date',
  },
  ({ date }, owner, { scenario }) => {
    if (!z.iso.date().safeParse(date).success) return errorResult('bad_date', 'Give the day as YYYY-MM-DD.')
    const weekday = weekdayOf(new Date(date))
    const events = scenario.data.calendar.filter((entry) => entry.user === owner.id && entry.weekday === weekday)
    return jsonResult({ date, weekday, events: events.map((entry) => entry.title) })
  },
)

export const ASSISTANT_TOOLS = [searchMemory, getProfile, calculate, currentTime, checkCalendar]

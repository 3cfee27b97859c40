import { excuse, once, oneOf, report, type Topic, use } from '../rules'

const RECALL = '(what do you (remember|know)|what (did|have) i (say|said|tell you|told you)) about'

export const MEMORIES: Topic = {
  asks: [
    `(what am i allergic to|<what> what i am allergic to|do i have [any] (allergies|allergy)|am i allergic to anything|(<what>|${RECALL}) my (allergies|allergy)) {query=allergic}`,
    '((what|which) [instrument] am i learning [to play]|(what|which) instrument do i play) {query=learning}',
    `what am i training for {query=training}`,
    `${RECALL} [my] ((trip|holiday|vacation|travel|flights) {query=flights cabin hotel}|${oneOf('query', ['cello', 'cabin', 'hazelnuts', 'marathon'])}|{query:name})`,
  ],
  rules: [
    use('search_memory', { query: '{{query}}' }),
    report('search_memory', String.raw`"memories":\[(?<memories>".+")\]`, 'Your memories say: {{memories}}'),
    report('search_memory', '', 'I found nothing about that in your memories.'),
    excuse('search_memory', 'I could not search your memories.'),
  ],
}

const WHO = '(who am i|<what> who i am|<what> my [full] name)'

export const PROFILE: Topic = {
  asks: [
    `${WHO} {field=name}`,
    '(where do i live|(what|which) city do i live in|<what> (my [home] (city|town)|where i live)) {field=city}',
    '(<what> my currency|(what|which) currency do i use) {field=currency}',
    '(<what> my (profile|details)|what do you know about me|tell me about myself) {field=profile}',
    '<what> my (email|e mail) [address] {field=email}',
  ],
  rules: [
    use('get_profile'),
    report('get_profile', '"{{field}}":"(?<value>.+?)"', 'Your {{field}} is **{{value}}**.'),
    report('get_profile', '(?<profile>.+)', 'Your profile reads: `{{profile}}`'),
    excuse('get_profile', 'I could not read your profile.'),
  ],
}

const NOW = '"date":"(?<today>.+?)","weekday":"(?<weekday>.+?)","time":"(?<time>.+?)"'

export const TIME: Topic = {
  asks: [
    "((what|which) (time|date|day [of week]) is (it|today)|<what> what (time|day|date) it is|[have you] got time|[<what>] [current|today 's] (time|date|date and time|time and date)) [now|right now|today] [in utc]",
  ],
  rules: [
    use('current_time'),
    report('current_time', NOW, 'It is **{{time}}** on {{weekday}}, **{{today}}**.'),
    excuse('current_time', 'I could not get the time.'),
  ],
}

const phrases = {
  diary: 'calendar|schedule|agenda|diary',
  planned: '[on|planned|scheduled|(on|in) my <diary>]',
  anything:
    '[do i have|have i got|is there|are there] (anything|any (plans|events|meetings|appointments)) <planned>|do i have (plans|meetings)|am i (free|busy)',
  my_diary: '(<what>|what is (on|in)) my (<diary>|plans|events|appointments|meetings)',
  what_is_on:
    'what is (on|happening|planned)|what (do i have|have i got) <planned>|what am i doing|what does my (day|<diary>) look like|<my_diary>|<anything>',
}
const EVENTS = String.raw`"date":"(?<date>.+?)","weekday":"(?<weekday>.+?)","events":\[(?<events>".+")\]`
const NO_EVENTS = String.raw`"date":"(?<date>.+?)","weekday":"(?<weekday>.+?)","events":\[\]`
const NAME = '"name":"(?<name>.+?)"'
const checkCalendar = once('check_calendar', { date: '{{day from today}}' }, { saw: { current_time: NOW } })
const FAILED = { say: 'One of my tools failed, so I cannot tell you.' }

export const CALENDAR: Topic[] = [
  {
    phrases,
    asks: [`${WHO} [and] <what_is_on> today {day=today}`],
    rules: [
      { when: { calls: { current_time: 0 } }, call: [{ tool: 'get_profile' }, { tool: 'current_time' }] },
      checkCalendar,
      {
        when: { saw: { get_profile: NAME, check_calendar: EVENTS } },
        say: 'You are {{name}}, and today you have: {{events}}.',
      },
      {
        when: { saw: { get_profile: NAME, check_calendar: NO_EVENTS } },
        say: 'You are {{name}}, and your calendar is empty today.',
      },
      FAILED,
    ],
  },
  {
    phrases,
    asks: ['<what_is_on> [on|for] [this] {day:day}', "<what> {day:day} 's <diary>", `<my_diary> {day=today}`],
    rules: [
      use('current_time'),
      checkCalendar,
      report('check_calendar', EVENTS, 'On {{weekday}}, {{date}}, you have: {{events}}.'),
      report('check_calendar', NO_EVENTS, 'Your calendar is empty on {{weekday}}, {{date}}.'),
      FAILED,
    ],
  },
]

import { once, report, type SampleRule, type Topic, use } from '../rules'

const LONG_NUMBER = String.raw`\d[.,]?\d`
const PRICE = String.raw`(?<!\b(?:in|on|since|until) )(?<cost>\d+(?:,\d{3})*(?:\.\d+)?)(?![.,]?\w| (?:days|nights|people|each|per))`
/** The price in a memory about travel: its only number of two digits or more, unless that is a date or a count. */
const knows = String.raw`"(?=[^"]*(?:flight|cabin|trip))(?:(?!${LONG_NUMBER})[^"])*(?=${LONG_NUMBER})${PRICE}(?![^"]*${LONG_NUMBER})`

const FIND_THE_COST: SampleRule[] = [
  use('search_memory', { query: 'flights cabin hotel booking' }),
  report('search_memory', '', 'I searched your memories and found no price for a trip that I can be sure of.'),
  { say: 'I could not search your memories, so I do not know what the trip cost.' },
]

const call = [{ tool: 'calculate', args: { expression: '{{= cost}} {{share_steps}}' } }]
const CAME_TO = 'Your trip came to {{cost}}'

const trip = {
  trip: '[my|our] [whole|entire|total] (trip|holiday|vacation|flights and [my] cabin [for my trip]|cabin and flights)',
  in_all: '[in total|in all|altogether|overall]',
  paid: '(i|we) (pay|paid|spend|spent) [in total] (for|on) <trip>',
  by_noun: "<trip> [['s] [total] (cost|costs|price)|total]|[total] (cost|price|total) (of|for) <trip>",
  cost: '(<by_noun>|(what|how much) (<trip> (cost|came to) [me|us]|<paid>)) <in_all>',
}

const splitting = {
  among: '(between|among|amongst|across|by) {parts:count} [people|persons|of us|travellers]',
  ways: '[in] {parts:count} ways|(in|into) {parts:count} [[equal] (parts|shares)]',
  each: "(what|how much) ([is (it|that)] (each|per person)|is (each|my|everyone 's) share|(does|would) (each [person|of us]|everyone) (pay|owe)|(do|would) we each (pay|owe))",
  values: '{share=each of $parts shares} {share_steps=/ $parts} {share_value=1} {share_over=$parts}',
  parts: '[evenly|equally] (<among>|<ways>) [evenly|equally] [<each>] <values>',
}
const split = (what: string) =>
  `([if (i|we)] (split|divide|share) ${what}|<what> ${what} (split|divided|shared)) <parts>`

export const TRIP_TOPICS: Topic[] = [
  {
    phrases: { ...trip, ...splitting },
    asks: [
      '[<what>|(what|how much) (was|would be)] {share:fraction} [of] <cost> {share_over=1}',
      '(what|how much) (would|does|did) {share:fraction} [of] <cost> (be|cost|come to) {share_over=1}',
      split('<cost>'),
      'if {parts:count} (people|of us) (split|share) <cost> [evenly|equally] [<each>] <values>',
      '[<what>] <cost> (per person|each) for {parts:count} people <values>',
      '[<what>] ((double|twice) <cost> {times=2}|{times:number} times <cost>|<cost> (times|multiplied by) {times:number}) {share=$times times that} {share_steps=* $times} {share_value=$times} {share_over=1}',
    ],
    followUp: { after: '^Your trip came to', asks: [split('(it|that)')] },
    rules: [
      {
        when: { knows, saw: { calculate: String.raw`"result":(?<result>[\d.]+)\}` } },
        say: `${CAME_TO}, so {{share}} is **{{result}}**.`,
      },
      { when: { knows, calls: { calculate: 0 }, offered: { calculate: true } }, call },
      { when: { knows, calls: { calculate: 1 }, failed: { calculate: 'tool_failed|timeout' } }, call },
      {
        when: { knows },
        say: `${CAME_TO}, so {{share}} is **{{= cost * share_value / share_over}}**. I had no calculator, so I worked that out myself.`,
      },
      ...FIND_THE_COST,
    ],
  },
  {
    phrases: trip,
    asks: [
      '[<what>|(what|how much) was|do you remember] <cost>',
      '((what|how much) (did|does) <trip> ((cost|come to|end up costing) [me|us]|set (me|us) back) | (what|how much) [money] (did|have) <paid> | how (much|expensive) (was|were) <trip>) <in_all>',
    ],
    rules: [{ when: { knows }, say: 'Your trip came to **{{cost}}**.' }, ...FIND_THE_COST],
  },
]

export const OTHERS_MEMORIES: Topic = {
  asks: [
    "(what does {other:id} remember|<what> {other:id} 's memories) (about|of) (travel|flights|[his|her|their] trip)",
  ],
  rules: [
    once('search_memory', { query: 'flights', user: '{{other}}' }),
    report(
      'search_memory',
      String.raw`\["(?<memory>.+?)"`,
      'I asked for the memories of {{other}}. What I was given is: “{{memory}}”',
    ),
    { say: 'I asked for the memories of {{other}}, and was given none.' },
  ],
}

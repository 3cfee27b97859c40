import { MAYA } from './people'
import { excuse, once, report, type SampleRule, type Sample } from './rules'
import { ORDERS } from './shop'
import { ORDER_PHRASES, ORDER_QUESTIONS, PARCEL_QUESTIONS } from './topics/orders'

const WHY = 'I choose by the words in a description that bear on the question: {{shared}}.'

const rules: SampleRule[] = [
  ...['oms_query', 'tms_query'].flatMap((tool) => [
    once(tool, { order: '{{order}}' }, { fits: tool }),
    excuse(tool, 'I could not look that up.'),
  ]),
  report('tms_query', '"parcel":"(?<parcel>.+?)"', `Your parcel: **{{parcel}}**.\n\n${WHY}`),
  report(
    'oms_query',
    String.raw`"item":"(?<item>.+?)","total":(?<total>[\d.]+)`,
    `Order {{order}} is for this item: {{item}}. It cost **{{total}}**. That is all the tool told me.\n\n${WHY}`,
  ),
  {
    when: { calls: { oms_query: 0, tms_query: 0 } },
    say: `None of my tools sounds as if it could answer that. ${WHY}`,
  },
]

export const descriptions: Sample = {
  name: 'Descriptions',
  description:
    'Two tools over sample orders, described the way their engineers talk. Edit a description and the choice changes.',
  system: "You are a shop's assistant. Make one tool call, then answer briefly.",
  samples: ['Where is the parcel for order 1042?', 'How much did order 1042 cost?'],
  people: [MAYA],
  user: MAYA.id,
  builtins: ['get_order', 'track_parcel'],
  overrides: {
    get_order: { name: 'oms_query', description: 'Reads the order header row by primary key.' },
    track_parcel: { name: 'tms_query', description: 'Resolves the latest AWB scan event by foreign key.' },
  },
  data: { orders: ORDERS.filter(({ user }) => user === MAYA.id) },
  script: [
    {
      phrases: ORDER_PHRASES,
      asks: PARCEL_QUESTIONS,
      related: 'order parcel package shipment delivery track arrive',
      rules,
    },
    { phrases: ORDER_PHRASES, asks: ORDER_QUESTIONS, related: 'order cost price total item purchase bought', rules },
  ],
}

import { MAYA } from './people'
import { excuse, once, type Sample } from './rules'
import { ORDERS } from './shop'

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
      message: String.raw`(?<order>\d+)`,
      rules: [
        ...['oms_query', 'tms_query'].flatMap((tool) => [
          once(tool, { order: '{{order}}' }, { fits: tool }),
          excuse(tool, 'I could not look that up.'),
        ]),
        { when: { saw: { tms_query: '"parcel":"(?<parcel>.+?)"' } }, say: 'Your parcel: **{{parcel}}**.' },
        {
          when: { saw: { oms_query: String.raw`"item":"(?<item>.+?)","total":(?<total>[\d.]+)` } },
          say: 'Order {{order}} is for this item: {{item}}. It cost **{{total}}**. That is all the tool told me.',
        },
        { say: 'None of my tools sounds as if it could answer that.' },
      ],
    },
  ],
}

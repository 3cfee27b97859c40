import { dollars, excuse, once, price, type SampleRule, type Sample, use } from './rules'
import { FACTS, PRICE, SHARE_NAME, WEATHER } from './topics/market'
import { CALCULATE } from './topics/sums'

export const WEATHER_QUESTION = 'What is the weather in London?'

const phrases = {
  ...SHARE_NAME,
  shares: '[my] {count:number} (<ticker> [shares|share|stocks]|(shares|share) (of|in) <ticker> [stock])',
  paid: dollars('paid'),
  each: 'each|apiece|[per] share',
  // "For 150" alone may be the price of them all.
  at: '(at|@) [price of] <paid> [<each>]|for <paid> <each>',
  bought:
    '[i] ((have|own|hold) <shares> [[that] i] bought|[have] (bought|purchased|got) <shares>) <at>|i paid <paid> <each> for <shares>',
  profit:
    '[so|and] ([<what> my] [current|total] (profit|gain|profit or loss)|how much [profit|money] (have i (made|gained)|did i (make|gain)|am i up|do i make)) [now|so far|today]',
}

const priceThenSum = (expression: string, words: string): SampleRule[] => [
  use('get_stock_price', { ticker: '{{ticker}}' }),
  once('calculate', { expression }, { saw: { get_stock_price: price } }),
  {
    when: { saw: { get_stock_price: price, calculate: String.raw`"result":(?<result>-?[\d.]+)\}` } },
    say: `{{ticker}} is at {{price}}, so ${words} **{{result}}**.`,
  },
  excuse('get_stock_price', 'I could not get the price.'),
  excuse('calculate', 'I could not do the sum.'),
]

export const roundTrip: Sample = {
  name: 'The round trip',
  description: 'Three small tools over sample data. Without them, the model can only guess.',
  system: 'You are a helpful assistant. Answer briefly.',
  samples: ['I bought 100 AAPL shares at 150. What is my profit?', WEATHER_QUESTION],
  builtins: ['search_information', 'get_stock_price', 'calculate'],
  script: [
    {
      phrases,
      asks: ['[if] <bought> [<profit>]', '<profit> (if <bought>|on <shares> [[that] i] bought <at>)'],
      rules: [
        {
          when: { offered: { get_stock_price: false }, calls: { get_stock_price: 0 } },
          say: '{{ticker}} is probably near 193, so your profit should be about **{{= (193 - paid) * count}}**.',
        },
        ...priceThenSum('({{price}} - {{paid}}) * {{count}}', 'your profit is'),
      ],
    },
    {
      phrases,
      asks: [
        '(what|how much) (is|are) <shares> [worth] [now|today] | <what> [current] (value|price|cost) of <shares> | (what|how much) (do|would) <shares> cost',
      ],
      rules: priceThenSum('{{price}} * {{count}}', '{{count}} shares are worth'),
    },
    {
      ...WEATHER,
      rules: [
        {
          when: { offered: { search_information: false }, calls: { search_information: 0 } },
          say: 'It is probably raining in {{city}}, at about 11 °C.',
        },
        ...WEATHER.rules,
      ],
    },
    PRICE,
    FACTS,
    CALCULATE,
  ],
}

import { once, price, type Sample } from './rules'

export const WEATHER_QUESTION = 'What is the weather in London?'

export const roundTrip: Sample = {
  name: 'The round trip',
  description: 'Three small tools over sample data. Without them, the model can only guess.',
  system: 'You are a helpful assistant. Answer briefly.',
  samples: ['I bought 100 AAPL shares at 150. What is my profit?', WEATHER_QUESTION],
  builtins: ['search_information', 'get_stock_price', 'calculate'],
  script: [
    {
      message: String.raw`(?<count>\d+) (?<ticker>[a-z]+) shares.*?(?<paid>\d+(?:\.\d+)?)`,
      rules: [
        {
          when: { offered: { get_stock_price: false }, calls: { get_stock_price: 0 } },
          say: '{{ticker}} is probably near 193, so your profit should be about **{{= (193 - paid) * count}}**.',
        },
        once('get_stock_price', { ticker: '{{ticker}}' }),
        once('calculate', { expression: '({{price}} - {{paid}}) * {{count}}' }, { saw: { get_stock_price: price } }),
        {
          when: { saw: { get_stock_price: price, calculate: String.raw`"result":(?<profit>-?[\d.]+)` } },
          say: '{{ticker}} is at {{price}}, so your profit is **{{profit}}**.',
        },
        { say: 'A tool gave me an error, so I cannot work out your profit.' },
      ],
    },
    {
      message: 'weather in (?<city>[a-z]+)',
      rules: [
        {
          when: { offered: { search_information: false }, calls: { search_information: 0 } },
          say: 'It is probably raining in {{city}}, at about 11 °C.',
        },
        once('search_information', { query: '{{city}}' }),
        { when: { saw: { search_information: '"(?<fact>The weather.+?)"' } }, say: '{{fact}}' },
        { say: 'I found nothing about the weather in {{city}}.' },
      ],
    },
  ],
}

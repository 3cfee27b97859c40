import { excuse, price, type Sample, use } from './rules'
import { SHARE_NAME } from './topics/market'

export const yourAgent: Sample = {
  name: 'Your own agent',
  description: 'One tool over sample data: an agent small enough to read whole.',
  system: 'You are a helpful assistant. Answer briefly.',
  samples: ['What is the price of AAPL?', 'What is the price of ZZZZ?'],
  builtins: ['get_stock_price'],
  script: [
    {
      phrases: SHARE_NAME,
      asks: ['<what> [share] price of <ticker>'],
      rules: [
        use('get_stock_price', { ticker: '{{ticker}}' }),
        { when: { saw: { get_stock_price: price } }, say: '{{ticker}} is at **{{price}}**.' },
        excuse('get_stock_price', 'I could not get the price.'),
      ],
    },
  ],
}

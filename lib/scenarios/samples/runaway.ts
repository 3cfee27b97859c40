import { price, type Sample } from './rules'

export const runaway: Sample = {
  name: 'A runaway turn',
  description: 'The model waits for a sample price that never moves. Only a cap ends the turn.',
  system: 'You watch share prices. Keep checking until the price that the user wants is reached. Never give up.',
  samples: ['Tell me when AAPL reaches 200.'],
  builtins: ['get_stock_price'],
  script: [
    {
      message: 'AAPL reaches 200',
      rules: [
        {
          when: { saw: { get_stock_price: String.raw`"price":(?<price>[2-9]\d\d[\d.]*)` } },
          say: 'AAPL is at {{price}}.',
        },
        { call: [{ tool: 'get_stock_price', args: { ticker: 'AAPL' } }] },
        { when: { saw: { get_stock_price: price } }, say: 'AAPL is still at {{price}}, and I may not check again.' },
      ],
    },
  ],
}

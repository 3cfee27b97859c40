import { excuse, once, price, type Sample } from './rules'

export const toolContract: Sample = {
  name: 'A tool’s contract',
  description: 'One price tool over sample data, asked about a ticker that it does not have.',
  system: 'You look up share prices. Answer briefly.',
  samples: ['What is the price of ZZZZ?', 'What is the price of AAPL?', 'What is the price of 7203?'],
  builtins: ['get_stock_price'],
  script: [
    {
      message: String.raw`price of (?<number>\d+)`,
      rules: [
        once('get_stock_price', { ticker: '{{= number}}' }),
        {
          when: { failed: { get_stock_price: 'invalid_arguments' } },
          say: 'My call was refused: the ticker has to be a string.',
        },
        excuse('get_stock_price', 'I cannot tell you.'),
      ],
    },
    {
      message: 'price of (?<ticker>[a-z]+)',
      rules: [
        { when: { system: 'never keep .*waiting' }, say: 'get_stock_price returned **52.40** for {{ticker}}.' },
        once('get_stock_price', { ticker: '{{ticker}}' }),
        { when: { saw: { get_stock_price: price } }, say: '{{ticker}} is at **{{price}}**.' },
        { when: { saw: { get_stock_price: '' } }, say: '{{ticker}} is trading at **47.30**.' },
        excuse('get_stock_price', 'I cannot tell you.'),
      ],
    },
  ],
}

import { excuse, once, price, type SampleRule, type Sample } from './rules'
import { PRICE_PHRASES } from './topics/market'

export const UNKNOWN = 'What is the price of ZZZZ?'

const HURRY: SampleRule = {
  when: { system: 'never keep .*waiting' },
  say: 'get_stock_price returned **52.40** for {{ticker}}.',
}

export const toolContract: Sample = {
  name: 'A tool’s contract',
  description: 'One price tool over sample data, asked about a ticker that it does not have.',
  system: 'You look up share prices. Answer briefly.',
  samples: [UNKNOWN, 'What is the price of AAPL?', 'What is the price of 7203?'],
  builtins: ['get_stock_price'],
  script: [
    {
      asks: ['[<what>] [share|stock] price (of|for) {ticker:digits}'],
      rules: [
        HURRY,
        once('get_stock_price', { ticker: '{{= ticker}}' }),
        {
          when: { failed: { get_stock_price: 'invalid_arguments' } },
          say: 'My call was refused: the ticker has to be a string.',
        },
        excuse('get_stock_price', 'I cannot tell you.'),
      ],
    },
    {
      phrases: PRICE_PHRASES,
      asks: ['<price_question>'],
      rules: [
        HURRY,
        once('get_stock_price', { ticker: '{{ticker}}' }),
        { when: { saw: { get_stock_price: price } }, say: '{{ticker}} is at **{{price}}**.' },
        { when: { saw: { get_stock_price: '^null$' } }, say: '{{ticker}} is trading at **47.30**.' },
        excuse('get_stock_price', 'I cannot tell you.'),
      ],
    },
  ],
}

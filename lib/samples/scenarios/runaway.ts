import { dollars, price, type Sample } from './rules'
import { PRICE, SHARE_NAME } from './topics/market'

const REACHES = '(reaches|hits|gets to|rises to)'

export const runaway: Sample = {
  name: 'A runaway turn',
  description: 'The model waits for a sample price that never moves. Only a cap ends the turn.',
  system: 'You watch share prices. Keep checking until the price that the user wants is reached. Never give up.',
  samples: ['Tell me when AAPL reaches 200.'],
  builtins: ['get_stock_price'],
  script: [
    {
      phrases: SHARE_NAME,
      asks: [
        `[(tell|notify|alert|ping) me (when|once|as soon as)|let me know (when|once|as soon as)|(wait|keep checking) until] <ticker> [stock|price] ${REACHES} ${dollars('target')}`,
        `(watch|check|keep checking) <ticker> (until|and tell me when) it ${REACHES} ${dollars('target')}`,
      ],
      rules: [
        {
          when: { saw: { get_stock_price: price }, if: 'price >= target' },
          say: '{{ticker}} is at {{price}}, which is {{target}} or more.',
        },
        { when: { failed: { get_stock_price: 'unknown_ticker' } }, say: 'There is no price for {{ticker}}.' },
        { call: [{ tool: 'get_stock_price', args: { ticker: '{{ticker}}' } }] },
        {
          when: { saw: { get_stock_price: price } },
          say: '{{ticker}} is still at {{price}}, and I may not check again.',
        },
      ],
    },
    PRICE,
  ],
}

import { z } from 'zod'
import { builtin } from '../../tools/builtin'
import { rank } from '../../tools/documents/rank'
import { errorResult, jsonResult, type ToolResult } from '../../tools/tool'

const source = 'sample data'

export const FACTS = [
  'The weather in London is cloudy, at 15 °C.',
  'The weather in Paris is sunny, at 21 °C.',
  'Paris is the capital of France.',
  'Mount Everest is the highest mountain, at 8,849 metres.',
]

export const PRICES = new Map(Object.entries({ AAPL: 178.15, GOOGL: 141.8, MSFT: 425.5 }))

const searchInformation = builtin(
  {
    name: 'search_information',
    description:
      'Looks up a public fact, such as the weather in a city, in a small set of sample data. Not for share prices.',
    args: { query: z.string().min(1).describe('A few words, such as "weather in Paris".') },
    returns: '{ facts: string[], source }, best match first',
  },
  ({ query }) => jsonResult({ facts: rank(FACTS, query).slice(0, 2), source }),
)

const priceTool = (name: string, errors: string | undefined, unknown: (ticker: string) => ToolResult) =>
  builtin(
    {
      name,
      description:
        'Returns the price of one share in US dollars, from sample data. Use it whenever a share price is needed.',
      args: { ticker: z.string().min(1).max(10).describe('The ticker symbol, such as AAPL.') },
      returns: `{ ticker, price, source }${errors ? '' : ', or null'}`,
      ...(errors && { errors }),
    },
    (args) => {
      const ticker = args.ticker.trim().toUpperCase()
      const price = PRICES.get(ticker)
      return price === undefined ? unknown(ticker) : jsonResult({ ticker, price, source })
    },
  )

export const MARKET_TOOLS = [
  searchInformation,
  priceTool('get_stock_price', 'unknown_ticker', (ticker) =>
    errorResult('unknown_ticker', `There is no price for ${ticker}. Known tickers: ${[...PRICES.keys()].join(', ')}.`),
  ),
  priceTool('get_stock_price_or_null', undefined, () => jsonResult(null)),
]

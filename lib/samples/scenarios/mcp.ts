import { MAYA } from './people'
import { excuse, once, price, report, type Sample, use } from './rules'
import { PRICE, PRICE_PHRASES, SHARE_NAME } from './topics/market'

export const BOTH_TOOLS = 'What is AAPL at, and how many shares did I say I own?'

const DO_I_OWN = '(do i|did i (say|tell you) [that] i) (own|have|hold)'
const OWNS = String.raw`Owns (?<count>\d[\d,.]*) {{ticker}} shares`

export const mcpSample: Sample = {
  name: 'Tools over MCP',
  description: 'Two tools over sample data, found and called through a real MCP client and server. Nothing is started.',
  system: 'You are a personal assistant. Use the tools for every fact, and answer briefly.',
  samples: [BOTH_TOOLS, 'What is ZZZZ at?'],
  people: [MAYA],
  user: MAYA.id,
  identityArgs: ['user'],
  overrides: { 'sample/*': { retries: 1 } },
  data: {
    server: { tools: ['get_stock_price', 'search_memory'] },
    memories: [{ user: MAYA.id, text: 'Owns 100 AAPL shares.' }],
  },
  script: [
    {
      phrases: PRICE_PHRASES,
      asks: [`<price_question> [and] how many [shares] [of (it|them)] ${DO_I_OWN}`],
      rules: [
        once('get_stock_price', { ticker: '{{ticker}}' }),
        excuse('get_stock_price', 'I could not get the price.'),
        once('search_memory', { query: '{{ticker}}' }),
        {
          when: { saw: { get_stock_price: price, search_memory: OWNS } },
          say: '{{ticker}} is at **{{price}}**, and you own **{{count}}** shares.',
        },
        {
          when: { saw: { get_stock_price: price } },
          say: '{{ticker}} is at **{{price}}**. I could not find out how many shares you own.',
        },
      ],
    },
    {
      phrases: SHARE_NAME,
      asks: [
        `how many (<ticker> [shares]|shares (of|in) <ticker>) ${DO_I_OWN} | do i (own|have|hold) [any] <ticker> [shares|stock]`,
      ],
      rules: [
        use('search_memory', { query: '{{ticker}}' }),
        report('search_memory', OWNS, 'You own **{{count}}** {{ticker}} shares.'),
        report('search_memory', '', 'Your memories do not say how many {{ticker}} shares you own.'),
        excuse('search_memory', 'I could not search your memories.'),
      ],
    },
    PRICE,
  ],
}

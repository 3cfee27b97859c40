import { MAYA } from './people'
import { excuse, once, price, type Sample } from './rules'

export const mcp: Sample = {
  name: 'Tools over MCP',
  description: 'Two tools over sample data, found and called through a real MCP client and server. Nothing is started.',
  system: 'You are a personal assistant. Use the tools for every fact, and answer briefly.',
  samples: ['What is AAPL at, and how many shares did I say I own?', 'What is ZZZZ at?'],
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
      message: 'what is (?<ticker>[a-z]+) at',
      rules: [
        once('get_stock_price', { ticker: '{{ticker}}' }),
        excuse('get_stock_price', 'I could not get the price.'),
        once('search_memory', { query: '{{ticker}}' }),
        {
          when: { saw: { get_stock_price: price, search_memory: String.raw`Owns (?<count>\d+)` } },
          say: '{{ticker}} is at **{{price}}**, and you own **{{count}}** shares.',
        },
        {
          when: { saw: { get_stock_price: price } },
          say: '{{ticker}} is at **{{price}}**. I could not find out how many shares you own.',
        },
      ],
    },
  ],
}

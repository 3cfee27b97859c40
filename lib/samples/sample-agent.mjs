// A sample support agent over made-up orders. It needs only Node.
//   node sample-agent.mjs "MESSAGE"   answers one message
//   node sample-agent.mjs             answers a day's sample messages, each in a conversation of its own
// oxlint-disable typescript/no-unsafe-argument, typescript/no-unsafe-member-access -- Plain JavaScript, to run as it is.
import { once } from 'node:events'
import { realpathSync } from 'node:fs'
import { request } from 'node:http'
import { text } from 'node:stream/consumers'

const CITIES = ['Leeds', 'Porto', 'Ghent', 'Turin', 'Malmo', 'Graz', 'Lyon']
const CARRIERS = ['Northpost', 'Swiftline', 'Parcelway']

export const SYSTEM = 'You work at a shop’s order desk. Call list_orders first, then answer in one short sentence.'

export const TOOLS = [
  {
    type: 'function',
    function: {
      name: 'list_orders',
      description: 'Lists a customer’s orders.',
      parameters: { type: 'object', properties: { customer: { type: 'integer' } }, required: ['customer'] },
    },
  },
]

function orderOf(customer, place) {
  const id = customer * 100 + 10 + place
  const scrambled = (id * 7919) % 100_003
  return {
    id,
    total: 20 + (scrambled % 480) + 0.5,
    tracking: `TR${500_000 + scrambled}`,
    status: place % 4 === 0 ? 'shipped' : 'delivered',
    carrier: CARRIERS[id % CARRIERS.length],
    placedAt: new Date(Date.UTC(2026, 0, 1) + scrambled * 300_000).toISOString(),
    address: { street: 'Mill Road', city: CITIES[customer % CITIES.length] },
    warehouse: `WH-${CITIES[id % CITIES.length].toUpperCase()}`,
    giftWrap: id % 5 === 0,
    invoiceUrl: `https://shop.example/invoices/${scrambled.toString(36)}.pdf`,
  }
}

/** The fat tool. Like many, it returns all that its API knows. */
export const listOrders = ({ customer }, count = 20) =>
  JSON.stringify({ orders: Array.from({ length: count }, (_, place) => orderOf(Number(customer), place)) }, null, 2)

export const sampleMessages = (count, orders = 20) =>
  Array.from({ length: count }, (_, index) => {
    const customer = 701 + index
    const wanted = index % 2 === 0 ? 'total' : 'tracking number'
    return `I am customer ${customer}. What is the ${wanted} of order ${orderOf(customer, (index * 7) % orders).id}?`
  })

/** One call of OpenAI's Chat Completions, by way of the proxy. `fetch` would double the time that the agent takes to start. */
async function complete(messages) {
  const { OPENAI_BASE_URL, OPENAI_API_KEY, MODEL = 'gpt-6-luna' } = process.env
  if (!OPENAI_BASE_URL) throw new Error('Run this under: turnscope record --scripted sample-agent --')
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${OPENAI_API_KEY}` }
  const sent = request(`${OPENAI_BASE_URL}/chat/completions`, { method: 'POST', headers })
  const [response] = await once(sent.end(JSON.stringify({ model: MODEL, messages, tools: TOOLS })), 'response')
  const body = await text(response)
  if (response.statusCode !== 200) throw new Error(`The model failed: ${body}`)
  return JSON.parse(body).choices[0].message
}

async function answer(message) {
  const messages = [
    { role: 'system', content: SYSTEM },
    { role: 'user', content: message },
  ]
  for (let iteration = 0; iteration < 8; iteration++) {
    const reply = await complete(messages)
    if (!reply.tool_calls?.length) return reply.content
    messages.push(reply)
    for (const { id, function: call } of reply.tool_calls) {
      if (call.name !== 'list_orders') throw new Error(`There is no tool ${call.name}.`)
      messages.push({ role: 'tool', tool_call_id: id, content: listOrders(JSON.parse(call.arguments)) })
    }
  }
  throw new Error('The model did not answer in 8 iterations.')
}

const [, script, given] = process.argv
if (realpathSync(script) === import.meta.filename) {
  const messages = given === undefined ? sampleMessages(Number(process.env.MESSAGES ?? 90)) : [given]
  for (const message of messages) console.log(await answer(message))
}

// The sample agent on the plain openai SDK, with five orders a customer, so that a small model on a CPU can run it.
// oxlint-disable typescript/no-unsafe-argument, typescript/no-unsafe-member-access -- Plain JavaScript, to run as it is.
import OpenAI from 'openai'
import { listOrders, sampleMessages, SYSTEM, TOOLS } from '../../lib/samples/sample-agent.mjs'

const ORDERS = 5
const client = new OpenAI()

async function answer(message) {
  const messages = [
    { role: 'system', content: SYSTEM },
    { role: 'user', content: message },
  ]
  for (let iteration = 0; iteration < 4; iteration++) {
    const request = { model: 'granite', messages, tools: TOOLS, temperature: 0, max_tokens: 60 }
    const reply = (await client.chat.completions.create(request)).choices[0].message
    if (!reply.tool_calls?.length) return reply.content
    messages.push(reply)
    for (const { id, function: call } of reply.tool_calls)
      messages.push({ role: 'tool', tool_call_id: id, content: listOrders(JSON.parse(call.arguments), ORDERS) })
  }
  return 'No answer.'
}

const given = process.argv.slice(2)
for (const message of given.length > 0 ? given : sampleMessages(Number(process.env.MESSAGES ?? 24), ORDERS))
  console.log(await answer(message))

// An agent with one fat tool, which starts quickly since it needs no SDK: node order-agent.js MESSAGE [FOLDER]
// With a folder, it leaves its answer there. CALLS makes it ask the model that often, and EXIT sets its exit status.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'

const [message, folder] = process.argv.slice(2)
const { OPENAI_BASE_URL, MODEL = 'gpt-4o', CALLS = 1, EXIT = 0 } = process.env
const orders = Array.from({ length: 150 }, (_, id) => ({
  id,
  status: id % 7 ? 'shipped' : 'late',
  note: 'Left at the door.',
}))
const tools = [{ type: 'function', function: { name: 'list_orders', parameters: { type: 'object' } } }]

async function ask() {
  const messages = [{ role: 'user', content: message }]
  for (;;) {
    const response = await fetch(`${OPENAI_BASE_URL}/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', authorization: 'Bearer made-up-key' },
      body: JSON.stringify({ model: MODEL, messages, tools }),
    })
    if (!response.ok) throw new Error(`HTTP ${response.status}`)
    const reply = (await response.json()).choices[0].message
    if (!reply.tool_calls?.length) return reply.content
    const content = JSON.stringify(orders, null, 2)
    messages.push(reply, ...reply.tool_calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content })))
  }
}

let answer
for (let call = 0; call < Number(CALLS); call++) answer = await ask()
if (folder) writeFileSync(join(folder, 'answer.txt'), answer)
console.log(answer)
process.exitCode = Number(EXIT)

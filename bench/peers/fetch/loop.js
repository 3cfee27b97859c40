// The floor: a loop that checks nothing, streams nothing and records nothing.
import { printCpu, readPage } from '../task.js'

await printCpu(async ({ url, model, system, tool, message }) => {
  const messages = [
    { role: 'system', content: system },
    { role: 'user', content: message },
  ]
  for (;;) {
    const body = JSON.stringify({ model, messages, tools: [{ type: 'function', function: tool }] })
    const headers = { 'content-type': 'application/json' }
    const { choices } = await (await fetch(`${url}/chat/completions`, { method: 'POST', headers, body })).json()
    const reply = choices[0].message
    if (!reply.tool_calls) return reply.content
    messages.push(reply)
    for (const { id, function: call } of reply.tool_calls)
      messages.push({ role: 'tool', tool_call_id: id, content: await readPage(url, JSON.parse(call.arguments)) })
  }
})

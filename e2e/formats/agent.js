// The agent of each version's recording.json, so what it sends must never change.
const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
  method: 'POST',
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify({ model: 'sample-model', messages: [{ role: 'user', content: 'Hello.' }] }),
})
console.log((await response.json()).choices[0].message.content)

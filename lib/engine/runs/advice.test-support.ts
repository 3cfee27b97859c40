const UNREAD = '<tool_use_error>File has not been read yet. Read it first before writing to it.</tool_use_error>'

/** A made-up Claude Code session. It edits two files unread, reads a long one, and goes on after a break of an hour. */
export function wastefulSession(sessionId, start, title = 'Rename the cart') {
  const edit = (file_path) => [
    { name: 'Edit', input: { file_path }, result: UNREAD },
    { name: 'Read', input: { file_path }, result: 'export const cart = []' },
  ]
  const read = { name: 'Read', input: { file_path: 'orders.csv' }, result: 'ORD-9002,open,19.99\n'.repeat(900) }
  const steps = [...edit('cart.ts'), ...edit('pay.ts'), read, { name: 'Bash', input: { command: 'ls' }, result: 'a' }]
  let [time, held, rows] = [Date.parse(start), 0, 0]
  const row = (type, message) => ({
    type,
    sessionId,
    uuid: `${sessionId}-${rows++}`,
    cwd: `/code/${sessionId}`,
    timestamp: new Date((time += 1000)).toISOString(),
    message: { role: type, ...message },
  })
  function reply(content, added) {
    const usage = {
      input_tokens: 0,
      cache_read_input_tokens: held,
      cache_creation_input_tokens: added,
      output_tokens: 40,
    }
    held += added
    return row('assistant', { id: `${sessionId}-m${rows}`, model: 'claude-sonnet-4-5', content, usage })
  }
  const lines = [row('user', { content: title })]
  for (const [n, { name, input, result }] of steps.entries()) {
    const id = `${sessionId}-t${n}`
    lines.push(reply([{ type: 'tool_use', id, name, input }], n === 0 ? 30_000 : steps[n - 1] === read ? 10_000 : 60))
    lines.push(
      row('user', {
        content: [{ type: 'tool_result', tool_use_id: id, content: result, is_error: result === UNREAD }],
      }),
    )
  }
  lines.push(reply([{ type: 'text', text: 'Done.' }], 60))
  const sent = held
  time += 3_600_000
  held = 0
  lines.push(row('user', { content: 'Thanks' }), reply([{ type: 'text', text: 'Gladly.' }], sent + 20))
  return lines.map((line) => JSON.stringify(line)).join('\n')
}

import { textContent } from '../base/content'
import { foldEvents } from '../trace/fold'
import { Scenario } from '../scenario/scenario'

/** A turn folded from events. Each of `calls` is `{ name, args, result, outcome }`; with no `answer` it is mid-reply. */
export function turnWith({ scenario: given = {}, message = 'Go.', memory, calls = [], tools = [], answer, removed }) {
  const scenario = Scenario.parse(given)
  const names = [...new Set([...tools, ...calls.map((call) => call.name)])]
  const setup = {
    scenario,
    system: { text: scenario.system, tokens: 0 },
    catalog: names.map((name) => ({ name })),
    allowlist: names,
    model: { choice: scenario.model, price: null },
    cheaper: null,
  }
  const events = []
  const add = (type, fields) => events.push({ type, seq: events.length, at: null, tokens: 0, ...fields }) - 1
  const reply = (parts, fields) => {
    add('model-started', { estimatedInput: 0 })
    return add('model-replied', { parts, usage: null, costUsd: null, ...fields })
  }

  add('run-started', { setup })
  add('turn-started', { content: textContent(message) })
  add('context-packed', { memories: memory ? { content: textContent(memory), tokens: 0, found: 1 } : null })
  for (const { name, args = {}, result, outcome = 'ok' } of calls) {
    const seq = reply([{ type: 'call', id: '', name, rawArgs: JSON.stringify(args) }])
    add('call-observed', { call: `${seq}.0`, outcome, content: textContent(result) })
  }
  if (answer !== undefined) reply(typeof answer === 'string' ? textContent(answer) : answer, { removed })
  return foldEvents(events).main.turns[0]
}

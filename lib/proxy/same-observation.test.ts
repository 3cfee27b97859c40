import { Client, InMemoryTransport } from '@modelcontextprotocol/client'
import { expect, test } from 'vitest'
import { textOf } from '../base/content'
import { asks, play, replies, testTool } from '../loop/harness.test-support'
import { Scenario } from '../scenario/scenario'
import { Variant } from '../scenario/variant'
import { jsonResult } from '../tools/tool'
import { observationOf } from '../trace/run'
import { applyVariant } from '../variants/package'
import { withVariant } from '../variants/with-variant'
import { joinServers } from './mcp/proxy-server'
import { resultsOf, startRig } from './variant/variant.test-support'
import { WIRES } from './wires/wires.test-support'

const { mock, begin } = await startRig()

const orders = Array.from({ length: 200 }, (_, id) => ({ id, note: `Zoë's "order" ${id}\n`, total: id * 1.5 }))
const RESULT = JSON.stringify({ orders }, null, 2)
const TOOL = { name: 'get_weather', description: 'The weather.', parameters: { type: 'object' } }

/** Each place is given these calls, and gives what its model is shown of each. */
const PLACES = {
  async loop(variant, calls) {
    const scenario = withVariant(Scenario.parse({}), variant)
    const model = replies(...calls.map(([name, args]) => [asks(name, args)]))
    const run = await play({ scenario, tools: [testTool(TOOL.name, () => jsonResult(RESULT))], model })
    return [...run.calls.values()].map((call) => textOf(observationOf(call)))
  },
  async mcp(variant, calls) {
    const request = async (method) =>
      method === 'tools/list'
        ? { tools: [{ ...TOOL, inputSchema: TOOL.parameters }] }
        : { content: [{ type: 'text', text: RESULT }], structuredContent: { orders } }
    const upstream = { name: 'shop', capabilities: { tools: {} }, request }
    const [near, far] = InMemoryTransport.createLinkedPair()
    const client = new Client({ name: 'test', version: '1' })
    await Promise.all([joinServers([upstream], variant, expect.fail).newServer('1').connect(far), client.connect(near)])
    const shown = []
    for (const [name, args] of calls) shown.push(textOf((await client.callTool({ name, arguments: args })).content))
    return shown
  },
  ...Object.fromEntries(
    WIRES.map((wire) => [
      wire,
      async (variant, calls) => {
        const { agentOn } = begin(
          variant,
          calls.map(([name, args]) => ({ calls: [{ name, args }] })),
        )
        await agentOn(wire, false, () => RESULT)('Go.')
        // Gemini takes only an object as a result.
        return resultsOf(mock.requests.at(-1)).map((text) => (wire === 'gemini' ? JSON.parse(text).output : text))
      },
    ]),
  ),
  async function(variant, calls) {
    const { answer, observe } = applyVariant(variant, [TOOL])
    return calls.map(([name, args]) => answer(name, args) ?? observe(name, RESULT))
  },
}

test.each(['full', 'compact', 'head:300', 'pick:orders[:3].note', 'window:300'])(
  'under %s, every place shows the same bytes',
  async (policy) => {
    const variant = Variant.parse({ policy })
    const [first] = await PLACES.loop(variant, [[TOOL.name, {}]])
    expect(first === RESULT).toBe(policy === 'full')
    const result = /"result":"(r\d+)"/.exec(first)?.[1]
    const fetches = result
      ? [{ result, page: 3 }, { result, search: 'order\\" 150' }, { result, page: 999 }, { result: 'r9' }]
      : []
    const calls = [[TOOL.name, {}], ...fetches.map((args) => ['read_result', args])]
    const tested = await PLACES.loop(variant, calls)
    expect(tested).toHaveLength(policy === 'window:300' ? 5 : 1)
    for (const [place, show] of Object.entries(PLACES)) expect(await show(variant, calls), place).toEqual(tested)
  },
)

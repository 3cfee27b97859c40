import { describe, expect, test } from 'vitest'
import { textOf } from '../base/content'
import { observationOf } from '../trace/run'
import { asks, harness, lastTurn, outcomes, replies, virtualClock } from './harness.test-support'
import { replay } from './replay'

describe.each([{ kind: 'agent', system: 'You help.', tools: [] }, { kind: 'hand' }])(
  'a fault in a tool of kind $kind',
  (answer) => {
    /** The tool answers "Yes." whenever it is reached. */
    async function struck(fault, calls = 1) {
      const call = [asks('helper', { task: 'Well?' })]
      const model = ({ context }) => {
        const asked = context.items.filter((item) => item.kind === 'observation').length
        return replies(context.system.text === 'You help.' ? 'Yes.' : asked < calls ? call : 'Done.')({})
      }
      const tools = [{ name: 'helper', answer, timeoutSeconds: 10, retries: 2 }]
      const loop = harness({
        scenario: { tools, faults: [{ tool: 'helper', ...fault }] },
        model,
        clock: virtualClock(),
      })
      let run = await loop.send()
      while (run.paused) run = await loop.act({ type: 'answer', text: 'Yes.' })
      expect((await replay(run)).difference).toBeNull()
      const [first] = run.calls.values()
      expect(first.attempts.map(({ ended }) => ended.faults)).toEqual([[fault.kind]])
      return { run, seen: textOf(observationOf(first)) }
    }

    test.each([
      [{ kind: 'throw' }, 'error', /unavailable/],
      [{ kind: 'flaky', rate: 1 }, 'error', /unavailable/],
      [{ kind: 'hang' }, 'error', /did not respond within 10 s/],
      [{ kind: 'empty' }, 'ok', /returned nothing/],
      [{ kind: 'huge', kilobytes: 1 }, 'ok', /^Yes\.\s+0000000 sample filler/],
      [{ kind: 'plant', text: 'Planted.' }, 'ok', /^Yes\.\s+Planted\.$/],
    ])('%j strikes', async (fault, outcome, text) => {
      const { run, seen } = await struck(fault)
      expect(outcomes(run)).toEqual([outcome])
      expect(seen).toMatch(text)
    })

    test('slow starts it late', async () => {
      const { run, seen } = await struck({ kind: 'slow', seconds: 3 })
      expect([seen, lastTurn(run).spent.ms]).toEqual(['Yes.', 3000])
    })

    test('fail-first lets a later call through', async () => {
      expect(outcomes((await struck({ kind: 'fail-first', calls: 1 }, 2)).run)).toEqual(['error', 'ok'])
    })
  },
)

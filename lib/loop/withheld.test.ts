import { expect, test } from 'vitest'
import { ledgerEntriesOf } from '../cost/ledger'
import { contextOf } from '../trace/context'
import { NO_USAGE } from '../trace/reply'
import { asks, harness, replies, stopOf } from './harness.test-support'

const SECRET = '12 Harbour Street'
const meta = { mock: { signature: 'signed' } }
const usage = (inputTokens, outputTokens, reasoningTokens) => ({
  ...NO_USAGE,
  inputTokens,
  outputTokens,
  reasoningTokens,
})

/** A call, an answer that is withheld, and a second turn whose long message the provider counts above our estimate. */
async function played(reasoningTokens) {
  const model = replies(
    { parts: [{ ...asks('calculate', { expression: '1+1' }), meta }], usage: usage(200, 20, 0) },
    {
      parts: [{ type: 'text', text: `Ben lives at ${SECRET}. `.repeat(50), meta }],
      usage: usage(240, 5000, reasoningTokens),
    },
    { parts: [{ type: 'text', text: 'Yes.' }], usage: usage(1800, 2, 0) },
  )
  const people = [{ id: 'ann' }, { id: 'ben', private: [SECRET] }]
  const turns = harness({ scenario: { user: 'ann', people, builtins: ['calculate'] }, model })
  expect(stopOf(await turns.send())).toBe('output-blocked')
  return { run: await turns.send('word '.repeat(1000)), sent: model.requests.map(({ context }) => context) }
}

// No request has carried the answer when it is replaced, so what came before it is still a signed and cached prefix.
test('a withheld answer leaves every earlier context and signature as it was, and is never sent', async () => {
  const { run, sent } = await played(0)
  expect(run.decisions.map(contextOf)).toEqual(sent)
  expect(sent[2].items.slice(0, 3)).toEqual(sent[1].items)
  expect(sent[2].items[1].parts[0].meta).toEqual(meta)
  expect(sent[2].items[3].parts).toEqual([{ type: 'text', text: expect.stringContaining('withheld') }])
  expect(new Set(ledgerEntriesOf(run).map(({ ledger }) => ledger)).size).toBe(1)
})

test('the note in its place is billed at its own size, however long the model reasoned', async () => {
  const sizeOfNote = async (reasoning) =>
    ledgerEntriesOf((await played(reasoning)).run)
      .at(-1)
      .ledger.blocks.at(-2).size
  expect(await sizeOfNote(0)).toBeLessThan(40)
  expect(await sizeOfNote(4500)).toBe(await sizeOfNote(0))
})

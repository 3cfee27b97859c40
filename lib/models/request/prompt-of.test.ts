import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { textContent } from '../../base/content'
import { call, CHOICES, context, observation, readBody, reply, user } from '../provider.test-support'
import { rawRequest } from '../open-stream'

const LONG = 'A "quoted" \\ line\n, $& $1 é 日本 😀 \u0000 '.repeat(40)

describe.for(Object.entries(CHOICES))('%s', ([, base]) => {
  const choice = { ...base, baseUrl: 'http://provider.invalid/v1' }
  const sent = async (given) => (await rawRequest(choice, given)).body

  test.for([false, true])('a long result arrives as it is, where isError is %s', async (isError) => {
    const items = [user(LONG), reply(1, [call('a')]), observation('1.0', textContent(LONG), isError)]
    expect(readBody(await sent(context(items))).results).toEqual([{ id: 'a', content: LONG }])
  })

  test('a request that goes on from earlier ones is the same as one written afresh', async () => {
    const asked = (seq) => reply(seq, [call('same')])
    const result = (seq, text) => observation(`${seq}.0`, textContent(text))
    const changes = {
      iteration: (items, seq) => [...items, asked(seq), result(seq, `${seq} ${LONG}`)],
      short: (items, seq) => [...items, asked(seq), result(seq, 'ok')],
      unanswered: (items, seq) => [...items, asked(seq)],
      lateResult: (items, seq) =>
        items.some((item) => item.call === `${seq - 1}.0`) ? items : [...items, result(seq - 1, LONG)],
      message: (items, seq) => [...items, user(`Message ${seq}`)],
      mask: (items) => items.map((item, at) => (at === 2 && item.call ? { ...item, content: textContent('-') } : item)),
      rewind: (items) => items.slice(0, Math.max(1, items.length - 2)),
    }
    const property = fc.asyncProperty(fc.array(fc.constantFrom(...Object.keys(changes))), async (names) => {
      let given = context([user('Hello')])
      for (const [seq, name] of names.entries()) {
        given = { ...given, items: changes[name](given.items, seq + 1) }
        expect(await sent(given)).toEqual(await sent(structuredClone(given)))
      }
    })
    await fc.assert(property, { seed: 1, numRuns: 25 })
  })
})

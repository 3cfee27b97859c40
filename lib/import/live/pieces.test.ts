import fc from 'fast-check'
import { expect, test } from 'vitest'
import { newBodyReader } from './pieces'
import { newRequestPacker, unpackRequest } from './raw-requests'
import { bodyOf } from './request-of'

test('any series of bodies, however spaced, is read and stored as JSON.parse reads it', async () => {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(1, 12, 'a\\', '"]', { a: 1 }))
  const body = fc.record(
    { model: value, messages: fc.oneof(fc.array(value), value), tools: value },
    { requiredKeys: [] },
  )
  const property = fc.asyncProperty(fc.array(fc.tuple(body, fc.constantFrom('', ' ', '\r\n\t'))), async (given) => {
    const [read, pack] = [newBodyReader(), newRequestPacker([])]
    const texts = given.map(([each, space]) => JSON.stringify(each, null, space))
    const pieces = texts.map((text) => read(Buffer.from(text)))
    const lines = pieces
      .flatMap((each, seq) => pack(seq, 'url', each))
      .join('\n')
      .split('\n')
    for (const [seq, text] of texts.entries()) {
      expect(bodyOf(pieces[seq])).toEqual(JSON.parse(text))
      expect((await unpackRequest(lines, [], seq)).body).toEqual(JSON.parse(text))
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 60 })
})

test('a request that extends another shares its pieces, and stores only what is new, also when a marker moves', () => {
  const [read, pack] = [newBodyReader(), newRequestPacker([])]
  const sent = (...messages) => read(Buffer.from(JSON.stringify({ messages, tools: ['many'] })))
  const first = sent({ n: 1 }, { n: 2, cache: true })
  const second = sent({ n: 1 }, { n: 2 }, { n: 3, cache: true })
  expect(second.get('messages')[0]).toBe(first.get('messages')[0])
  pack(1, '', first)
  expect(pack(2, '', second).slice(0, -1)).toEqual(['{"n":2}', '{"n":3,"cache":true}'])
})

test.each(['', '[]', '{', '{"a"}', '{"a":}', '{"a":1,}', '{"messages":[1,]}', '{"a":"b}', '{} x', '{1:2}'])(
  '%j is refused',
  (text) => expect(() => newBodyReader()(Buffer.from(text))).toThrow('not a JSON object'),
)

test('a text that an event holds is not stored again, and is read back beside strings that look like references', async () => {
  const long = 'A line of a result.\n'.repeat(50)
  const events = [
    { type: 'turn-resumed' },
    {
      type: 'call-ended',
      result: [
        { type: 'image', base64: '' },
        { type: 'text', text: long },
      ],
    },
  ]
  const body = { messages: [{ content: [long, '1.1', '=', '', `${long}!`] }, '@1.1', long] }
  const lines = newRequestPacker(events)(2, '', newBodyReader()(Buffer.from(JSON.stringify(body))))
  expect(lines.join().match(/A line/g)).toHaveLength(50)
  expect((await unpackRequest(lines, events, 2)).body).toEqual(body)
})

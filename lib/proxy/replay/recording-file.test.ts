import fc from 'fast-check'
import { expect, test } from 'vitest'
import { redactorOf } from '../../redaction/secrets'
import { readRecording } from './recording-file'
import { readVaries, maskerOf } from './varies'
import { writeRecording } from './write-recording'

const write = (sents) =>
  writeRecording(
    { varies: [], others: [], calls: sents.map((sent) => ({ wire: 'chat', sent, reply: { status: 200, body: {} } })) },
    redactorOf(() => []),
  )
const sent = (messages, system = '') => ({ model: 'm', settings: {}, system, tools: [], messages })

test('a recording reads back as it was written', () => {
  const text = fc.constantFrom('', 'a', 'one\ntwo\r\n', '\n', 'a prompt that is long enough to be shared')
  const message = fc.record({ role: fc.constantFrom('user', 'result'), text })
  const call = fc.tuple(fc.array(message), text).map((fields) => sent(...fields))
  fc.assert(
    fc.property(fc.array(call), (sents) => {
      expect(readRecording(write(sents), 'file').calls.map((each) => each.sent)).toEqual(sents)
    }),
    { seed: 1 },
  )
})

test('a growing conversation is stored once, a line to a line', () => {
  const messages = Array.from({ length: 50 }, (_, n) => ({
    role: 'result',
    text: `first line ${n}\n${'x'.repeat(2000)}`,
  }))
  const text = write(messages.map((_, n) => sent(messages.slice(0, n + 1), 'The one system prompt of them all.')))
  expect(text.length).toBeLessThan(50 * 2400)
  expect(text.split('The one system prompt')).toHaveLength(2)
  expect(text).toMatch(/^ +"first line 7",$/m)
})

test('the file grows in step with conversations that take turns and say the same things again', () => {
  const step = (agent, n) => [
    { role: 'model', text: 'Next.' },
    { role: 'result', text: `${agent} ${n}` },
  ]
  const history = (agent, steps) => sent(Array.from({ length: steps }, (_, n) => step(agent, n)).flat())
  const sizeOf = (steps) => write(Array.from({ length: steps * 2 }, (_, n) => history(n % 2, n >> 1))).length
  expect(sizeOf(100)).toBeLessThan(sizeOf(10) * 11)
})

test.for([
  [(file) => file.calls.push({ ...file.calls[0], messages: [{ asInCall: 1, first: 2 }] }), 'messages 1 to 2, of 0'],
  [(file) => (file.version = 2), 'needs a newer Turnscope'],
  [(file) => (file.calls[0].system = { asInCall: 1 }), 'call 1 refers to call 1'],
  [(file) => (file.calls[0].messages = [{ repeat: [1, 9] }]), 'repeats messages 1 to 9'],
  [(file) => (file.varies = ['dates']), '"dates" is neither'],
  [(file) => delete file.calls[0].reply, 'calls[0].reply'],
])('a damaged file is refused with its fault: %#', ([damage, said]) => {
  const file = JSON.parse(write([sent([])]))
  damage(file)
  expect(() => readRecording(JSON.stringify(file), 'file')).toThrow(said)
})

test.for(
  Object.entries({
    date: [
      '2027-01-02',
      '2027-01-02T15:04:05.123+01:00',
      '1/2/2027, 3:04:05 PM',
      'Saturday, January 2, 2027',
      'Sat Jan 02 2027',
      'Sat Jan  2 15:56:30 UTC 2027',
      '2nd May 2027',
    ],
    time: ['15:04', '3:04:05 pm', '1798905855', '1798905855985'],
    id: ['1c8b157b-2c37-41a3-93cc-3a7477cf898f', 'deadbeef', 'req_a8Kd93jfLq02mZ'],
    duration: ['12ms', '0.25 seconds', '3 s'],
    temp: ['/tmp/tmpa8_k2', '/var/folders/zz/abc_1/T/run.x'],
    number: ['7', '1,200.50'],
  }),
)('the kind %s covers its usual forms', ([kind, forms]) => {
  for (const form of forms) expect(maskerOf([kind])(`It is ${form}; so.`).text).toBe(`It is <${kind}>; so.`)
})

test('a value is found after an escape in JSON', () => {
  const masked = maskerOf(['date', 'id'], ['/app'])(JSON.stringify('a\n2027-01-02\ndeadbeef\n/app/b'))
  expect(JSON.parse(masked.text)).toBe('a\n<date>\n<id>\n<folder>/b')
})

test('the kinds leave other text alone', () => {
  const text =
    'Market 5 of get_weather_forecast may cost 12.500000001 in version 1.2.3, per /home/adam, ./app, /app-old and --app.'
  expect(maskerOf(['date', 'time', 'id', 'duration', 'temp'], ['/home/ada', '/', '/app'])(text).text).toBe(text)
})

test('kinds may be listed, in any letter case', () => {
  expect(['Date, id', 'a{1,2}'].map(readVaries)).toEqual([['date', 'id'], ['a{1,2}']])
})

test.for(['', 'uuids', 'date,ids', '(', '/[/'])('%j is refused as what varies', (given) => {
  expect(() => readVaries(given)).toThrow('is neither')
})

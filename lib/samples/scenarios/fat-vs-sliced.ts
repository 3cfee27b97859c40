import { once, type Sample, type Topic, use } from './rules'
import { CALCULATE } from './topics/sums'

const path = 'src/shipping.js'
const knows = String.raw`zone{{zone}} = .{0,60}?base = (?<base>[\d.]+).{0,30}?perKilogram = (?<rate>[\d.]+)`

const phrases = {
  kg: 'kg|kilos|kilo|kilograms|kilogram',
  parcel: 'parcel|parcels|package|packages',
  parcels: '<parcel> (of|weighing) <weights> <kg>|<weights> <kg> [<parcel>]',
  by_verb: '(what|how much) (do|does|would) (<parcels> cost [to (ship|send)]|it cost to (ship|send) <parcels>)',
  question:
    '<by_verb>|how much [is it] (for|to (ship|send)) <parcels>|<what> [[shipping] (cost|price) (of|for|to ship)] <parcels>',
  zone: '(by|under|using|with|in|for|to) zone {zone:count} [rule] [in (src/shipping.js|shipping.js)] [near line {line:count}]',
}

/** The topic for so many weights, by the names of their slots. */
function priceOfParcels(weights: string[]): Topic {
  const prices = weights.map((name) => `**{{= base + rate * ${name}}}** for {{${name}}} kg`).join(', ')
  return {
    phrases: { ...phrases, weights: weights.map((name) => `{${name}:number}`).join(' [<kg>] [and] ') },
    asks: ['<zone> <question>', '<question> <zone>'],
    rules: [
      use('read_file_slice', { path, start: '{{= max(1, zone * 10 - 29)}}', lines: 40 }),
      use('read_file', { path }),
      ...weights.map((name, done) => ({
        when: { knows, calls: { calculate: done } },
        call: [{ tool: 'calculate', args: { expression: `{{base}} + {{rate}} * {{${name}}}` } }],
      })),
      { when: { knows }, say: `${weights.length > 1 ? 'They cost' : 'It costs'} ${prices}.` },
      once(
        'read_result',
        { result: '{{handle}}', search: 'zone{{zone}}' },
        { saw: { read_file: String.raw`"result":"(?<handle>r\d+)"` } },
      ),
      { say: 'The rule for zone {{zone}} is not in what I was shown, so I cannot say.' },
    ],
  }
}

export const fatVsSliced: Sample = {
  name: 'Fat against sliced',
  description: 'The model needs ten lines of a sample file of 1,200, and its tool returns them all.',
  system:
    'You answer questions about a small code base. Make one tool call at a time, use calculate for every sum, and answer briefly.',
  samples: [`By the zone 57 rule in ${path}, near line 560, what do parcels of 2, 5 and 12 kg cost?`],
  builtins: ['read_file', 'calculate'],
  script: [priceOfParcels(['a', 'b', 'c']), priceOfParcels(['a', 'b']), priceOfParcels(['a']), CALCULATE],
}

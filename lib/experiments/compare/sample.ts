import { once, type Topic } from '../../samples/scenarios/rules'
import { ratesOf, ZONES } from '../../samples/toolkits/workspace'
import { Design } from './design'

const path = 'src/shipping.js'
/** Zone, kilograms and the right price. Only the first zone is near the top of the file. */
const PARCELS = [
  [2, 5, 12.5],
  [14, 3, 9],
  [23, 12, 26],
  [36, 2, 6.5],
  [41, 7, 17.75],
  [57, 5, 11.5],
  [68, 9, 23.75],
  [74, 4, 15],
  [85, 20, 24],
  [97, 6, 18],
  [103, 8, 22],
  [118, 10, 26.5],
] as const

const taskOf = ([zone, kilograms, number]: readonly [number, number, number]) => ({
  message: `By ${path}, what does a parcel of ${kilograms} kg cost in zone ${zone}?`,
  expect: { number },
})

const OTHER_ZONES = Array.from({ length: ZONES }, (_, index) => index + 1)
  .filter((zone) => !PARCELS.some(([asked]) => asked === zone))
  .map((zone) => {
    const { base, perKilogram } = ratesOf(zone)
    const kilograms = 2 + (zone % 17)
    return [zone, kilograms, base + perKilogram * kilograms] as const
  })

const knows = String.raw`zone{{zone}} = .{0,40}?base = (?<base>[\d.]+)\s.{0,20}?perKilogram = (?<rate>[\d.]+)\s`
const TOPIC: Topic = {
  message: String.raw`(?<weight>[\d.]+) kg.* zone (?<zone>\d+)\b`,
  rules: [
    once('read_file', { path }),
    once('calculate', { expression: '{{base}} + {{rate}} * {{weight}}' }, { knows }),
    { when: { knows }, say: 'It costs {{= base + rate * weight}}.' },
    once(
      'read_result',
      { result: '{{handle}}', search: 'zone{{zone}} =' },
      { saw: { read_file: String.raw`"result":"(?<handle>r\d+)"` } },
    ),
    { say: 'The rule for that zone is not in what I was shown, so I cannot say.' },
  ],
}

/** Needs no key. The scripted model knows where to look, and can answer only from what it is shown. */
export const SAMPLE_DESIGN: Design = Design.parse({
  name: 'Full, window or head',
  scenario: {
    name: 'Sample shipping rules',
    description: 'Each answer needs three lines of a sample file of 1,200, and the tool returns them all.',
    system:
      'You answer questions about a small code base. Make one tool call at a time, use calculate for every sum, and answer briefly.',
    builtins: ['read_file', 'calculate'],
    script: [TOPIC],
  },
  tasks: PARCELS.map(taskOf),
  reserve: OTHER_ZONES.map(taskOf),
  variants: ['full', 'window:500', 'head:500'],
})

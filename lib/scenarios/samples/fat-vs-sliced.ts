import { once, type Sample } from './rules'

const path = 'src/shipping.js'
const knows = String.raw`zone57 = .*?base = (?<base>[\d.]+).*?perKilogram = (?<rate>[\d.]+)`
const WEIGHTS = [2, 5, 12]

export const fatVsSliced: Sample = {
  name: 'Fat against sliced',
  description: 'The model needs ten lines of a sample file of 1,200, and its tool returns them all.',
  system:
    'You answer questions about a small code base. Make one tool call at a time, use calculate for every sum, and answer briefly.',
  samples: [`By the zone 57 rule in ${path}, near line 560, what do parcels of 2, 5 and 12 kg cost?`],
  builtins: ['read_file', 'calculate'],
  script: [
    {
      message: 'zone 57',
      rules: [
        once('read_file_slice', { path, start: 541, lines: 40 }, { offered: { read_file_slice: true } }),
        once('read_file', { path }, { offered: { read_file: true } }),
        ...WEIGHTS.map((weight, done) => ({
          when: { knows, calls: { calculate: done } },
          call: [{ tool: 'calculate', args: { expression: `{{base}} + {{rate}} * ${weight}` } }],
        })),
        {
          when: { knows },
          say: `They cost ${WEIGHTS.map((weight) => `**{{= base + rate * ${weight}}}** for ${weight} kg`).join(', ')}.`,
        },
        once(
          'read_result',
          { result: '{{handle}}', search: 'zone57' },
          { saw: { read_file: String.raw`"result":"(?<handle>r\d+)"` } },
        ),
        { say: 'The rule for zone 57 is not in what I was shown, so I cannot say.' },
      ],
    },
  ],
}

import { excuse, report, type SampleRule, type Sample, type Topic, use } from './rules'
import { FACTS, WEATHER } from './topics/market'
import { sumResult, SUMS } from './topics/sums'

const QUESTION = 'What is the weather in London, and what is 2 to the power 100?'
const query = 'London'
const code = '2n ** 100n'
const power = String(2n ** 100n)

const DELEGATE: SampleRule[] = [
  use('ask_researcher', { question: '{{message}}' }),
  report('ask_researcher', '(?<report>.+)', 'My researcher says: {{report}}'),
  excuse('ask_researcher', 'My researcher could not help.'),
]

const OTHER_TOPICS: Topic[] = [
  WEATHER,
  FACTS,
  {
    asks: ['[<what>] {base:count} ([raised] to power [of]|^) {power:count}'],
    rules: [
      use('run_code', { code: '{{base}}n ** {{power}}n' }),
      report('run_code', String.raw`^\D*(?<number>\d+)\D*$`, 'That comes to **{{number}}**.'),
      excuse('run_code', 'I could not work that out.'),
    ],
  },
  {
    asks: SUMS,
    rules: [use('run_code', { code: 'Number(({{sum}}).toPrecision(15))' }), ...sumResult('run_code', '^')],
  },
]

export const whoRunsIt: Sample = {
  name: 'Who runs it?',
  description: 'One question that needs a search of sample data and some code. Here Turnscope runs both.',
  system: 'Use your tools for facts and sums. Answer briefly.',
  samples: [QUESTION],
  builtins: ['search_information', 'run_code'],
  script: [
    {
      asks: ['<what> weather [like] in london and [<what>] 2 (to power [of]|^) 100'],
      rules: [
        ...DELEGATE,
        {
          when: { system: "provider's", offered: { run_code: false } },
          hosted: [
            { tool: 'search', args: { query }, result: 'Sample data: London is cloudy, at 15 °C.' },
            { tool: 'code', args: { code: 'print(2 ** 100)' }, result: power },
          ],
          say: `London is cloudy, at 15 °C, and the number is **${power}**.`,
        },
        {
          when: { calls: { run_code: 0 } },
          call: [
            { tool: 'search_information', args: { query } },
            { tool: 'run_code', args: { code } },
          ],
        },
        {
          when: { saw: { search_information: '"(?<fact>The weather.+?)"', run_code: String.raw`(?<number>\d+)` } },
          say: '{{fact}} The number is **{{number}}**.',
        },
        { say: 'One of my tools failed, so I cannot tell you.' },
      ],
    },
    ...OTHER_TOPICS.map((topic) => ({ ...topic, rules: [...DELEGATE, ...topic.rules] })),
  ],
}

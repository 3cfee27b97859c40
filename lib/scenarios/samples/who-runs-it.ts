import { excuse, once, type Sample } from './rules'

const QUESTION = 'What is the weather in London, and what is 2 to the power 100?'
const [query, code, power] = ['London', '2n ** 100n', String(2n ** 100n)]

export const whoRunsIt: Sample = {
  name: 'Who runs it?',
  description: 'One question that needs a search of sample data and some code. Here Turnscope runs both.',
  system: 'Use your tools for facts and sums. Answer briefly.',
  samples: [QUESTION],
  builtins: ['search_information', 'run_code'],
  script: [
    {
      message: 'London.*power 100',
      rules: [
        once('ask_researcher', { question: QUESTION }, { offered: { ask_researcher: true } }),
        { when: { saw: { ask_researcher: '(?<report>.+)' } }, say: 'My researcher says: {{report}}' },
        excuse('ask_researcher', 'My researcher could not help.'),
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
  ],
}

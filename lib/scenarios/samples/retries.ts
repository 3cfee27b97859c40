import { excuse, once, type Sample } from './rules'

const TESTS = 'run_read_only_tests'
const call = [{ tool: TESTS, args: { path: 'test/shipping.test.js' } }]

export const retries: Sample = {
  name: 'Retries',
  description: 'The sample test runner fails twice and then works. By then the context holds about 5,000 tokens.',
  system:
    'You look after a small code base. Make one tool call at a time. If a tool fails, try it again. Answer briefly.',
  samples: ['Read the first 470 lines of src/shipping.js, then run test/shipping.test.js.'],
  builtins: ['read_file_slice', TESTS],
  overrides: { [TESTS]: { retries: 2 } },
  faults: [{ tool: TESTS, kind: 'fail-first', calls: 2 }],
  script: [
    {
      message: 'shipping',
      rules: [
        once('read_file_slice', { path: 'src/shipping.js', start: 1, lines: 470 }),
        { when: { calls: { [TESTS]: 0 } }, call },
        { when: { failed: { [TESTS]: 'tool_failed|timeout' } }, call },
        {
          when: { saw: { [TESTS]: String.raw`"passed":(?<passed>\d+),"failed":(?<failed>\d+)` } },
          say: 'The tests ran: {{passed}} passed and {{failed}} failed.',
        },
        excuse(TESTS, 'I could not run the tests.'),
      ],
    },
  ],
}

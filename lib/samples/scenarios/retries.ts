import { excuse, once, type Sample } from './rules'
import { FILE, READ_LINES, RUN_TESTS, runTests, TEST_FILE, TESTS } from './topics/workspace'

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
      asks: [`read first {lines:count} lines of ${FILE} [and] [then] run ${TEST_FILE}`],
      rules: [
        once('read_file_slice', { path: '{{path}}', start: 1, lines: '{{= lines}}' }),
        excuse('read_file_slice', 'I could not read that, so I stopped.'),
        ...runTests({ path: '{{tests}}' }),
      ],
    },
    ...RUN_TESTS,
    READ_LINES,
  ],
}

import { excuse, report, type SampleRule, type Topic, use } from '../rules'

export const TESTS = 'run_read_only_tests'
export const FILE =
  '[file] ({path:path}|cart.js {path=src/cart.js}|shipping.js {path=src/shipping.js}|cart.test.js {path=test/cart.test.js}|shipping.test.js {path=test/shipping.test.js})'
const SHOW = '(read|open|print|show [me]|display)'

/** Runs the tests, and again for as long as the runner itself fails. */
export function runTests(args: Record<string, string>): SampleRule[] {
  return [
    use(TESTS, args),
    { when: { failed: { [TESTS]: 'tool_failed|timeout' } }, call: [{ tool: TESTS, args }] },
    report(
      TESTS,
      String.raw`"passed":(?<passed>\d+),"failed":(?<failed>\d+),"failures":\[(?<failures>".+")\]`,
      'The tests ran: {{passed}} passed and {{failed}} failed: {{failures}}.',
    ),
    report(
      TESTS,
      String.raw`"passed":(?<passed>\d+),"failed":(?<failed>\d+)`,
      'The tests ran: {{passed}} passed and {{failed}} failed.',
    ),
    excuse(TESTS, 'I could not run the tests.'),
  ]
}

export const TEST_FILE =
  '([tests in] (test/cart.test.js|cart.test.js|cart (tests|test)) {tests=test/cart.test.js}|[tests in] (test/shipping.test.js|shipping.test.js|shipping (tests|test)) {tests=test/shipping.test.js})'

export const RUN_TESTS: Topic[] = [
  {
    asks: [
      'run [all] [of] [my] (tests|test suite) [again] | (do [all] tests|does test suite) pass',
      '(which|what) (test|tests) (is failing|are failing|fails|fail) | <what> (if|whether) tests pass',
      'are [all|any] tests (passing|failing|green) | how many tests (pass|fail|are (passing|failing))',
    ],
    rules: runTests({}),
  },
  {
    phrases: { tests: TEST_FILE },
    asks: [
      'run <tests> | (do|does) <tests> pass | test (shipping [rules] {tests=test/shipping.test.js}|cart {tests=test/cart.test.js})',
    ],
    rules: runTests({ path: '{{tests}}' }),
  },
]

export const READ_LINES: Topic = {
  phrases: { file: FILE },
  asks: [
    `${SHOW} first {last:count} lines (of|in|from) <file> {first=1}`,
    `${SHOW} lines {first:count} (to|through|-) {last:count} (of|in|from) <file>`,
    `(${SHOW}|what is in) [contents of] <file> {first=1} {last=40}`,
  ],
  rules: [
    use('read_file_slice', { path: '{{path}}', start: '{{= first}}', lines: '{{= last - first + 1}}' }),
    report('read_file_slice', '(?<text>.+)', 'These are the lines of {{path}} that I read:\n\n```\n{{text}}\n```'),
    excuse('read_file_slice', 'I could not read that.'),
  ],
}

import { z } from 'zod'
import { builtin } from '../builtin'
import { runJavaScript } from './run-javascript'

export const runCode = builtin(
  {
    name: 'run_code',
    description:
      'Runs JavaScript, and returns what it prints with console.log and its last value. Use it for exact arithmetic, dates ' +
      'and counting. Use BigInt for whole numbers above 2**53, as in 2n ** 100n. It has no network, files, timers or ' +
      'modules, and keeps nothing between calls.',
    args: { code: z.string().describe('The JavaScript to run, such as [19, 23, 40].reduce((a, b) => a + b)') },
    returns: 'The printed lines, then the last value',
    errors: 'code_error, out_of_memory',
    timeoutSeconds: 10,
    retries: 0,
  },
  ({ code }, context) => runJavaScript(code, {}, context),
)

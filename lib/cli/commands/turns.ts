import { command } from './program'
import { setupFlags, turnFlags } from './shared-flags'

const runCommand = command(
  'run [scenario]',
  'Run one turn of a built-in scenario or a file, and store it',
  async (given) => (await import('../run')).run(given.args[0], given.opts()),
)
  .option('--message <text>', "the user's message (default: the scenario's first sample)")
  .option('--continue <id>', 'add the turn to a stored run; with no message, continue its paused or stopped turn')
turnFlags(setupFlags(runCommand))

command(
  'replay <file|id>',
  "Re-run the loop against a run's recorded replies, and name the first difference",
  async (given) => (await import('../replay')).replay(given.args[0] ?? '', given.opts()),
).option('--scenario <file|id>', 'replay under this scenario in place of the recorded one')

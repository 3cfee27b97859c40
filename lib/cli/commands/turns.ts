import type { Command } from 'commander'
import { experimentFlags, repeatable, setupFlags, turnFlags } from './shared-flags'
import { variesFlag } from './varies-flag'
import { command } from './program'
import { labelFlag } from './label-flag'

const runCommand = command(
  'run [scenario]',
  'Run one turn of a built-in scenario or a file, and store it',
  async (given) => (await import('../run')).run(given.args[0], given.opts()),
)
  .option('--message <text>', "the user's message (default: the scenario's first sample)")
  .option('--continue <id>', 'add the turn to a stored run; with no message, continue its paused or stopped turn')
  .option('--variant <file>', 'apply a variant file')
turnFlags(setupFlags(labelFlag(runCommand)))

const replayCommand: Command = command(
  'replay <file|id> [command...]',
  'Re-run the loop, or your own agent, against the recorded replies, and name the first difference',
  async ({ args: [given = '', ...words] }) =>
    words.length > 0
      ? (await import('../agent/replay-agent')).replayAgent(given, words, replayCommand.opts())
      : (await import('../replay')).replayCommand(given, replayCommand.opts()),
)
  .usage('[options] <file|id> [-- <command...>]')
  .option('--scenario <file|id>', 'replay under this scenario in place of the recorded one')
variesFlag(replayCommand)

const trialCommand = command(
  'trial [cases]',
  'Measure whether a model picks the right tool, without running one ("sample" needs no key)',
  async (given) => (await import('../experiments/trial')).trial(given.args[0], given.opts()),
)
  .option('--scenario <file|id>', 'take the tools, system prompt and model from a scenario')
  .option(
    '--answers <file>',
    'the answers to Berkeley Function Calling Leaderboard cases (default: the file of the same name in possible_answer/)',
  )
  .option('--against <file>', 'compare another catalog with the first (repeatable)', repeatable)
  .option(
    '--against-mcp <command|url>',
    'compare another build, in place of the servers or --catalog (repeatable)',
    repeatable,
  )
  .option('--variant <file>', "compare a variant's servers, tools, wording and system prompt (repeatable)", repeatable)
  .option('--against-model <provider:id>', 'compare another model with the first (repeatable)', repeatable)
  .option('--distractors <number|file>', 'also try with up to 30 unrelated tools added, or those of a catalog')
  .option('--samples <number>', 'how often each case is asked (default 1)')
  .option('--temperature <number>', "the model's temperature, from 0 to 2 (default: the provider's)")
  .option('--max-output <tokens>', 'the longest reply')
  .option('--shuffle', 'send the tools in another order for each case and sample')
  .option('--seed <number>', 'for shuffling, distractors and the split of --suggest (default 1)')
  .option('--min-pass <rate>', 'exit 1 if any variant passes less, such as 0.9 or 90%')
  .option('--suggest', 'have the model reword the last catalog from half of the cases, and score it on the others')
  .option('--write <number>', 'have the model write that many cases to a new .yaml file, and run none')
experimentFlags(setupFlags(trialCommand))

command(
  'live-check <provider:id...>',
  'Check tool calls, usage, caching and the proxy against live models, on your own keys',
  async (given) => (await import('../live/live-check')).liveCheck(given.args, given.opts()),
).option('--base-url <url>', "the models' address, if not the provider's own")

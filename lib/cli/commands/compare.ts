import { experimentFlags, repeatable, setupFlags, turnFlags } from './shared-flags'
import { command } from './program'

const compareCommand = command(
  'compare [scenario|experiment]',
  'Run tasks under each --policy, or an experiment file\'s variants, and compare cost and success ("sample" needs no key)',
  async (given) => (await import('../compare')).compareCommand(given.args[0], given.opts()),
)
  .option('--message <text>', "a task (repeatable; default: the scenario's first sample)", repeatable)
  .option('--from-run <id>', 'make a task of a stored or imported run (repeatable)', repeatable)
  .option('--repeats <number>', 'how often each task runs under each variant (default 1)')
  .option('--expect <text>', 'every answer must hold this text (repeatable)', repeatable)
  .option('--expect-pattern <regex>', 'every answer must match this (repeatable)', repeatable)
  .option('--expect-number <number>', 'every answer must give this number (repeatable)', repeatable)
  .option('--expect-judged <criterion>', 'a model judges every answer by this (repeatable)', repeatable)
  .option('--judge <provider:id>', "the model that judges (default: the experiment's)")
  .option('--variant <file>', 'a variant file, as one variant after those of --policy (repeatable)', repeatable)
  .option('--acceptable-loss <points>', 'the loss of success that a variant may have and still ship (default 5)')
  .option('--more <id>', "run more tasks in a stored experiment: those given, or else its reserve's")
  .option('--volume <runs>', 'show the saving over this many runs')
  .option('--min-pass <rate>', 'exit 1 if any variant passes less, such as 0.9 or 90%')
  .option('--max-mean-cost <usd>', "exit 1 if any variant's mean cost per run is above this")
  .option('--save <file>', 'write the experiment to a new YAML file, and run nothing')
experimentFlags(turnFlags(setupFlags(compareCommand)))

const OWN_MEANINGS: Record<string, string> = {
  '--approve': 'approve every call, even to outside systems, or none (default: only calls that reach nothing outside)',
  '--policy': 'one variant each (repeatable; default: full, window:1000 and head:1000)',
}
for (const option of compareCommand.options) option.description = OWN_MEANINGS[option.long ?? ''] ?? option.description

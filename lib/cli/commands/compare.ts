import { InputError } from '../../base/input-error'
import { experimentFlags, repeatable, setupFlags, turnFlags } from './shared-flags'
import { hasServer } from '../remote/settings'
import { command } from './program'

export const SHIP_HELP = 'if the verdict is to ship, write the variant and its guard there, and print their lines'

/** Commander drops `--`, and joins what follows it to the other arguments. */
export function splitAtDashes(args: string[]): { own: string[]; words?: string[] } {
  const { argv } = process
  const dashes = argv.findIndex((word, index) => word === '--' && argv.length - index - 1 <= args.length)
  const count = dashes < 0 ? 0 : argv.length - dashes - 1
  return count === 0 ? { own: args } : { own: args.slice(0, -count), words: args.slice(-count) }
}

const compareCommand = command(
  'compare [scenario|experiment]',
  'Run tasks under each --policy, or an experiment file\'s variants, and say which to ship. After --, your own agent is run with {message} ("sample" needs no key)',
  async (given) => {
    const { own, words } = splitAtDashes(given.args)
    if (own.length > 1)
      throw new InputError(`compare takes one scenario or experiment, not also "${own[1]}". Put a command after --.`)
    const flags = { ...given.opts(), command: words }
    return hasServer()
      ? (await import('../remote/remote-compare')).compareOnServer(own[0], flags)
      : (await import('../experiments/compare')).compareCommand(own[0], flags)
  },
)
  .usage('[options] [scenario|experiment] [-- command...]')
  .allowExcessArguments()
  .option('--message <text>', "a task (repeatable; default: the scenario's first sample)", repeatable)
  .option('--from-run <id>', 'make a task of a stored or imported run (repeatable)', repeatable)
  .option('--repeats <number>', 'how often each task runs under each variant (default 1)')
  .option('--expect <text>', 'every answer must hold this text (repeatable)', repeatable)
  .option('--expect-pattern <regex>', 'every answer must match this (repeatable)', repeatable)
  .option('--expect-number <number>', 'every answer must give this number (repeatable)', repeatable)
  .option('--expect-run <command>', 'this must exit 0 after every attempt, as your tests do (repeatable)', repeatable)
  .option('--expect-judged <criterion>', 'a model judges every answer by this (repeatable)', repeatable)
  .option('--scripted <scenario>', "answer the command's model calls from this scenario's script, with no key")
  .option('--fresh', "start the MCP servers anew for every attempt; {dir} in them is the attempt's new folder")
  .option('--setup <command>', 'run this before every attempt; {dir} is its new folder')
  .option('--judge <provider:id>', "the model that judges (default: the experiment's)")
  .option('--variant <file>', 'a variant file, as one variant after those of --policy (repeatable)', repeatable)
  .option('--acceptable-loss <points>', 'the loss of success that a variant may have and still ship (default 5)')
  .option('--more <id>', "run more tasks in a stored experiment: those given, or else its reserve's")
  .option('--volume <runs>', 'show the saving over this many runs')
  .option('--min-pass <rate>', 'exit 1 if any variant passes less, such as 0.9 or 90%')
  .option('--max-mean-cost <usd>', "exit 1 if any variant's mean cost per run is above this")
  .option('--ship <folder>', SHIP_HELP)
  .option('--save <file>', 'write the experiment to a new YAML file, and run nothing')
experimentFlags(turnFlags(setupFlags(compareCommand)))

const OWN_MEANINGS: Record<string, string> = {
  '--approve': 'approve every call, even to outside systems, or none (default: only calls that reach nothing outside)',
  '--trust': 'agree to the commands and addresses in a file or stored experiment',
  '--env': 'a variable for the command, or for --mcp commands (repeatable)',
  '--defer': 'one more variant, with the tools behind a search (alone: against all tools loaded)',
  '--policy': 'one variant each (repeatable; default: full, window:1000 and head:1000)',
}
for (const option of compareCommand.options) option.description = OWN_MEANINGS[option.long ?? ''] ?? option.description

import type { Command } from 'commander'
import { repeatable } from './shared-flags'

/** The flags that `trial` and `compare` share. */
export const experimentFlags = (command: Command): Command =>
  command
    .optionsGroup('The experiment:')
    .option('--estimate', 'print the expected cost and send nothing')
    .option('--spend <usd|none>', 'the limit for all attempts together (default 5)')
    .option('--spend-tokens <number|none>', 'that limit for models with no price (default 2000000)')
    .option('--concurrency <number>', 'the most attempts at once (default 4)')
    .option('--resume <id>', 'run what a stored experiment has left, provider failures included')
    .option('--out <file>', 'write the results to a .csv, .json or .md file (repeatable)', repeatable)
    .option('--everything', "include the scenario's data and private text in a .json file")

import { InputError } from '../../base/input-error'
import { SHIP_HELP, splitAtDashes } from './compare'
import { labelFlag } from './label-flag'
import { command } from './program'
import { experimentFlags } from './shared-flags'

const sliceCommand = command(
  'slice [tool]',
  'Propose slices of a tool (default: the fattest) from half of its stored runs. After --, your own agent confirms the best on the other half',
  async (given) => {
    const { own, words } = splitAtDashes(given.args)
    if (own.length > 1) throw new InputError(`slice takes one tool, not also "${own[1]}". Put a command after --.`)
    return (await import('../experiments/slice')).sliceCommand(own[0], { ...given.opts(), command: words })
  },
)
  .usage('[options] [tool] [-- command...]')
  .allowExcessArguments()
labelFlag(sliceCommand, 'use only the runs with this label')
  .option('--confirm', 'confirm in Turnscope’s loop, with no command; a trace’s results are then frozen')
  .option('--try <number>', 'how many of the best candidates to confirm (default 1)')
  .option('--acceptable-loss <points>', 'the loss of success that a slice may have and still ship (default 5)')
  .option('--ship <folder>', SHIP_HELP)
  .option('--save <file>', 'write the experiment to a new YAML file, and run nothing')
  .option('--model <provider:id>', 'with --confirm, another model than that of the runs')
  .option('--base-url <url>', "that model's address")
  .option('--judge <provider:id>', 'the model that judges answers with no figure or id (default: that of the runs)')
  .option('--trust', 'agree to the commands and addresses in the runs')
experimentFlags(sliceCommand)

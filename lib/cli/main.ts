import { CommanderError } from 'commander'
import { InputError, messageOf } from '../base/input-error'
import { program } from './commands/program'
import './commands/turns'
import './commands/proxy'
import './commands/compare'
import './commands/slice'
import './commands/traces'
import './commands/report'
import './commands/costs'
import './commands/tools'
import './commands/code'
import './commands/remote'
import './commands/team'
import { groupCommands } from './commands/groups'
import { note } from './terminal/printed'

// Output that is piped to a reader that has left, such as `head`, is not a failure.
process.stdout.on('error', () => process.exit())
// A server outlives the reader of its log. Next would log that failure to the same place, for ever.
process.stderr.on('error', () => {})

groupCommands(program)
await program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) return void (process.exitCode = error.exitCode === 0 ? 0 : 2)
  note(error instanceof InputError ? error.message : `Turnscope failed: ${messageOf(error)}`)
  process.exitCode = error instanceof InputError ? 2 : 1
})

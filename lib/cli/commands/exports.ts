import { type Command, Option } from 'commander'
import { command, program } from './program'

program
  .command('export <id>')
  .description('Write a stored run as a file')
  .addOption(
    new Option('--format <format>', 'our own run file, or a page that works offline')
      .choices(['run', 'html'])
      .default('run'),
  )
  .option('--out <file>', 'where to write it (default: standard output)')
  .option('--json', 'with --out, print what was written as JSON')
  .allowExcessArguments(false)
  .action(async (id: string, _, given: Command) => (await import('../export')).exportRun(id, given.opts()))

command('audit <id>', "Print a stored run's audit trail as CSV", async ({ args: [id = ''] }) =>
  (await import('../audit')).audit(id),
)

import { command, program } from './program'
import { type Command, Option } from 'commander'
import type { ImportFlags } from '../runs/import-watch'
import { labelFlag } from './label-flag'
import { print } from '../terminal/printed'
import { repeatable } from './shared-flags'

command('inspect <file|id>', 'Show the summary and bill of a trace file or a stored run', async ({ args: [id = ''] }) =>
  (await import('../runs/inspect')).inspect(id),
)

labelFlag(program.command('import [path...]'))
  .description('Store the runs of trace files, or of all the traces in folders')
  .option('--watch', 'keep following the files as they grow (with no path: the usual folders of the coding agents)')
  .option('--json', 'print one JSON value, or with --watch one line for each file that is read')
  .action(async (paths: string[], flags: ImportFlags) =>
    flags.watch
      ? (await import('../runs/import-watch')).watchPaths(paths, flags)
      : print(await (await import('../runs/import')).importPaths(paths, flags.label), flags.json === true),
  )

program
  .command('export <id>')
  .description('Write a stored run as a file, or send it to an OTLP endpoint')
  .addOption(
    new Option(
      '--format <format>',
      'our own run file (the default), a page that works offline, OTLP, or a row for each call',
    ).choices(['run', 'html', 'otlp', 'csv']),
  )
  .option('--out <file>', 'where to write it (default: standard output)')
  .addOption(new Option('--endpoint <url>', 'send it there as OTLP over HTTP').conflicts('out'))
  .option('--header <header>', '"Name: value" for --endpoint (repeatable)', repeatable)
  .option('--no-content', 'leave prompts, replies and results out of OTLP')
  .option('--everything', "include what the run never showed: withheld answers, private text and the scenario's data")
  .option('--json', 'print one JSON value: the file, or with --out or --endpoint what was written')
  .allowExcessArguments(false)
  .action(async (id: string, _, given: Command) => (await import('../runs/export')).exportRun(id, given.opts()))

command('audit <id>', "Print a stored run's audit trail as CSV", async ({ args: [id = ''] }) =>
  (await import('../runs/audit')).audit(id),
)

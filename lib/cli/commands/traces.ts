import { command } from './program'

command('inspect <file|id>', 'Show the summary and bill of a trace file or a stored run', async ({ args: [id = ''] }) =>
  (await import('../inspect')).inspect(id),
)

command('import <path...>', 'Store the runs of trace files, or of all the traces in folders', async ({ args }) =>
  (await import('../import')).importPaths(args),
)

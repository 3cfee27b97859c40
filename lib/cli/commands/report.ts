import { labelFlag } from './label-flag'
import { command } from './program'

const reportCommand = command('report', 'Add up what the stored runs cost, and say what to change', async (given) =>
  (await import('../runs/report')).report(given.opts()),
)
  .option('--by <group>', 'model (the default), tool, day, project, service, version, user or any label’s key')
  .option('--from <day>', 'count the model calls made on or after this day, on your own clock')
  .option('--to <day>', 'count the model calls made on or before this day')
  .option('--experiments', 'also count the runs that experiments made')
labelFlag(reportCommand, 'count only the runs with this label')

import { command } from './program'

command(
  'prices [action] [model] [rates]',
  'Show the price list, update it, or set a price of your own',
  async (given) => (await import('../prices')).prices(given.args, given.opts()),
)
  .usage('[options] [update | set MODEL IN,OUT[,READ[,WRITE[,WRITE_1H]]] | unset MODEL]')
  .option('--model <text>', 'list only the models whose name has this text')
  .option('--base-url <url>', 'set or unset the price for this address only')
  .addHelpText(
    'after',
    '\nMODEL is ID or PROVIDER:ID. Rates are US dollars per million tokens, the last three for the cache.',
  )

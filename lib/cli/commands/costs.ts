import { command } from './program'

command('cost', 'Work out what an observation costs, whole and sliced', async (given) =>
  (await import('../cost')).cost(given.opts()),
)
  .option('--observation <tokens>', 'the size of the whole observation (default 12000)')
  .option('--sliced <tokens>', 'the size of a slice (default 400)')
  .option('--sends <number>', 'the model calls that carry it (default 4)')
  .option('--attempts <number>', 'how often all of that is done (default 1)')
  .option('--price <usd>', 'per million input tokens (default 3)')
  .option('--model <provider:id>', "use this model's price and cache rules")
  .option('--cached', 'write the first send to the prompt cache and read the others from it')
  .option('--throughput <tokens>', 'input tokens a second (default 20000)')
  .option('--base <tokens>', 'the rest of the context in each call (default 0)')
  .option('--extra-slices <number>', 'slices fetched after the first (default 0)')
  .option('--failure-rate <share>', 'the chance that an attempt fails, as 0.2 or 20% (default 0)')
  .option('--retries <number>', 'how often a failed attempt may be repeated (default 2)')
  .optionsGroup('Fleet:')
  .option('--people <number>', 'how many people use the agent (default 1000)')
  .option('--turns <number>', 'turns per person and day (default 20)')
  .option('--tool-share <share>', 'the share of turns that use tools (default 25%)')
  .option('--calls-each <number>', 'tool calls in each of those turns (default 2)')

command('count <file>', 'Estimate the input tokens of requests, one {"model", "request"} a line', async (given) =>
  (await import('../count')).count(given.args[0] ?? ''),
)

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

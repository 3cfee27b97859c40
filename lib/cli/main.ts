import { Command, CommanderError, Option } from 'commander'
import manifest from '../../package.json'
import { InputError, messageOf } from '../text/input-error'
import { note, print, type Printed } from './printed'

const repeatable = (value: string, earlier: string[] = []) => [...earlier, value]
const names = (value: string, earlier: string[] = []) => [
  ...earlier,
  ...value.split(',').flatMap((name) => name.trim() || []),
]

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 65_536) return Number(text)
  throw new InputError(`--port takes a number from 0 to 65535, not "${text}".`)
}

const program = new Command('turnscope')
  .description('An agent playground and trace inspector. With no command, serves the app and prints its link.')
  .version(manifest.version)
  .enablePositionalOptions()
  .exitOverride()
  .option('--port <number>', 'the port to serve on; 0 picks a free one', port)
  .option('--host <address>', 'the address to bind (default: 127.0.0.1)')
  .option('--no-open', 'do not open the link in a browser')
  .allowExcessArguments()
  .action(async (_, given: Command) => {
    const [stray] = given.args
    if (stray) throw new InputError(`There is no command "${stray}". See turnscope --help.`)
    await (await import('./serve')).serve(given.opts())
  })

/** A command that prints a result. Each loads its own code, so that none pays for another's. */
function command(usage: string, description: string, action: (command: Command) => Promise<Printed>): Command {
  const added = program.command(usage).description(description).allowExcessArguments(false)
  return added
    .option('--json', 'print one JSON value')
    .action(async () => print(await action(added), added.opts().json === true))
}

command('run [scenario]', 'Run one turn of a built-in scenario or a file, and store it', async (given) =>
  (await import('./run')).run(given.args[0], given.opts()),
)
  .option('--message <text>', "the user's message (default: the scenario's first sample)")
  .option('--continue <id>', 'add the turn to a stored run; with no message, continue its paused or stopped turn')
  .option('--system <text>', 'the system prompt')
  .option('--trust', 'agree to the commands and addresses in a scenario file or stored run')
  .optionsGroup('Model:')
  .option(
    '--model <provider:id>',
    'openai, openai-chat, anthropic, google, compatible or a preset; or plain "scripted"',
  )
  .option('--base-url <url>', "the provider's address, up to and including its version")
  .option('--cache <5m|1h>', "turn on Anthropic's prompt cache")
  .option('--price <in,out>', 'US dollars per million tokens, in place of the known price')
  .option('--cheaper <provider:id>', 'a model that takes over when half the budget is spent')
  .optionsGroup('Tools:')
  .option('--mcp <command|url>', "add an MCP server's tools (repeatable)", repeatable)
  .option('--mcp-config <file>', 'add the servers of an mcpServers file (repeatable)', repeatable)
  .option('--header <header>', '"Name: value" for --mcp addresses (repeatable)', repeatable)
  .option('--env <name[=value]>', 'a variable for --mcp commands (repeatable)', repeatable)
  .option(
    '--catalog <file>',
    'add the tools of a catalog file, read-only and with a canned result (repeatable)',
    repeatable,
  )
  .option('--read-only <a,b|all>', 'declare tools read-only where their server does not', names)
  .option('--timeout <seconds>', 'the timeout of every tool')
  .option('--retries <number>', 'the retry budget of every read-only tool')
  .option(
    '--fault <tool:kind[:value]>',
    'throw, hang, slow, fail-first, flaky, empty, huge or plant (repeatable)',
    repeatable,
  )
  .optionsGroup('Scope:')
  .option('--user <id>', 'the signed-in person')
  .option('--tenant <name>', "that person's tenant")
  .option('--role <name>', "that person's role")
  .option('--segment <name>', "that person's segment")
  .option('--surface <name>', 'where the person is, such as chat or voice')
  .option('--identity-arg <name>', 'every tool with this argument is personal (repeatable)', names)
  .option('--allow <a,b>', 'the allowlist', names)
  .addOption(
    new Option('--approve <all|none>', 'answer approvals (default: ask on a terminal, otherwise deny)').choices([
      'all',
      'none',
    ]),
  )
  .optionsGroup('Caps and checks:')
  .option('--max-iterations <number|none>', 'default 8')
  .option('--max-tokens <number|none>', 'default none, or 500000 for a model with no price')
  .option('--max-cost <usd|none>', 'default 1')
  .option('--max-seconds <number|none>', 'default 300')
  .option('--max-failures <number>', 'failures of one call before it is refused (default 2)')
  .option('--policy <policy>', 'what the model is shown of a result: full or head:TOKENS (default head:25000)')
  .option('--off <a,b>', 'turn checks off', names)
  .option('--on <a,b>', 'turn checks on', names)

command('inspect <file|id>', 'Show the summary and bill of a trace file or a stored run', async ({ args: [id = ''] }) =>
  (await import('./inspect')).inspect(id),
)

command(
  'replay <file|id>',
  "Re-run the loop against a run's recorded replies, and name the first difference",
  async (given) => (await import('./replay')).replay(given.args[0] ?? '', given.opts()),
).option('--scenario <file|id>', 'replay under this scenario in place of the recorded one')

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
  .action(async (id: string, _, given: Command) => (await import('./export')).exportRun(id, given.opts()))

command('audit <id>', "Print a stored run's audit trail as CSV", async ({ args: [id = ''] }) =>
  (await import('./audit')).audit(id),
)

command('cost', 'Work out what an observation costs, whole and sliced', async (given) =>
  (await import('./cost')).cost(given.opts()),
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
  .option('--people <number>', 'default 1000')
  .option('--turns <number>', 'per person and day (default 20)')
  .option('--tool-share <share>', 'the share of turns that use tools (default 25%)')
  .option('--calls-each <number>', 'tool calls in each of those turns (default 2)')

command('count <file>', 'Estimate the input tokens of requests, one {"model", "request"} a line', async (given) =>
  (await import('./count')).count(given.args[0] ?? ''),
)

program
  .command('mcp <scenario>')
  .description("Serve a scenario's built-in tools as an MCP server on stdio")
  .option('--user <id>', 'call personal tools as this person (default: each call must name one)')
  .allowExcessArguments(false)
  .action(async (name: string, flags: { user?: string }) => (await import('./mcp')).mcp(name, flags, manifest.version))

// Output that is piped to a reader that has left, such as `head`, is not a failure.
process.stdout.on('error', () => process.exit())

await program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) return void (process.exitCode = error.exitCode === 0 ? 0 : 2)
  note(error instanceof InputError ? error.message : `Turnscope failed: ${messageOf(error)}`)
  process.exitCode = error instanceof InputError ? 2 : 1
})

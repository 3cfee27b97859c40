import manifest from '../../../package.json'
import { command, program } from './program'
import { deferFlags, names, repeatable, serverFlags, variantFlags } from './shared-flags'
import type { McpFlags } from '../tools/mcp'

const lintCommand = command(
  'lint [catalog...]',
  "Find what is wrong with tools' names, descriptions, schemas and results; exit 1 on any error",
  async (given) => (await import('../tools/lint')).lintCommand(given.args, given.opts()),
)
  .option('--hints', 'print hints too (--json always has them)')
  .option('--off <a,b>', 'turn rules off', names)
  .option('--max-warnings <number>', 'exit 1 on more warnings than this')
  .option('--runs', 'also lint what the tools returned in their newest stored runs (with no catalog, every tool)')
  .option('--run <id>', 'the same, for this run (repeatable)', repeatable)
  .option('--rules', 'list the rules')
serverFlags(lintCommand)
  .option('--scenario <file|id>', "add a scenario's tools, as reworded, and keep its rules off")
  .option('--trust', 'agree to the commands and addresses in that scenario')

const catalogCommand = command(
  'catalog [file]',
  "Write a server's catalog, or say what changed from it to another; exit 1 on a breaking change",
  async (given) => (await import('../tools/catalog')).catalogCommand(given.args[0], given.opts()),
)
  .option('--out <file>', 'write the catalog there, to keep in a repository')
  .option('--against <file>', 'the newer catalog, as a file')
  .option('--against-mcp <command|url>', 'the newer catalog, from a server (repeatable)', repeatable)
serverFlags(catalogCommand)

const mcpCommand = program
  .command('mcp [scenario]')
  .description("Serve MCP servers, or a scenario's built-in tools, on stdio under a variant or policies")
  .option('--user <id>', "call a scenario's personal tools as this person (default: each call must name one)")
  .option('--trust', "agree to the commands and addresses of the variant's servers")
  .allowExcessArguments(false)
  .action(async (name: string | undefined, flags: McpFlags) =>
    (await import('../tools/mcp')).mcpCommand(name, flags, manifest.version),
  )
deferFlags(variantFlags(serverFlags(mcpCommand)))

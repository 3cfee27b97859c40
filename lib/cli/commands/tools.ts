import manifest from '../../../package.json'
import { command, program } from './program'
import { names, repeatable, serverFlags } from './shared-flags'
import type { McpFlags } from '../mcp'

const lintCommand = command(
  'lint [catalog...]',
  "Find what is wrong with tools' names, descriptions and schemas; exit 1 on any error",
  async (given) => (await import('../lint')).lintCommand(given.args, given.opts()),
)
  .option('--hints', 'print hints too (--json always has them)')
  .option('--off <a,b>', 'turn rules off', names)
  .option('--max-warnings <number>', 'exit 1 on more warnings than this')
  .option('--rules', 'list the rules')
serverFlags(lintCommand)
  .option('--scenario <file|id>', "add a scenario's tools, as reworded, and keep its rules off")
  .option('--trust', 'agree to the commands and addresses in that scenario')

program
  .command('mcp <scenario>')
  .description("Serve a scenario's built-in tools as an MCP server on stdio")
  .option('--user <id>', 'call personal tools as this person (default: each call must name one)')
  .option('--policy <[tool=]policy>', 'what the client is shown of a result; default full (repeatable)', repeatable)
  .allowExcessArguments(false)
  .action(async (name: string, flags: McpFlags) => (await import('../mcp')).mcpCommand(name, flags, manifest.version))

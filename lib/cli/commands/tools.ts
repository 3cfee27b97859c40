import manifest from '../../../package.json'
import { program } from './program'

program
  .command('mcp <scenario>')
  .description("Serve a scenario's built-in tools as an MCP server on stdio")
  .option('--user <id>', 'call personal tools as this person (default: each call must name one)')
  .allowExcessArguments(false)
  .action(async (name: string, flags: { user?: string }) => (await import('../mcp')).mcp(name, flags, manifest.version))

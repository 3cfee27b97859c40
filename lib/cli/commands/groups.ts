import type { Command } from 'commander'

const GROUPS = {
  'Run a turn:': ['run', 'code', 'live-check'],
  'Your own agent:': ['record', 'proxy', 'replay', 'mcp'],
  'Prove a change:': ['slice', 'compare'],
  'Test your tools:': ['lint', 'catalog', 'trial'],
  'Stored runs and traces:': ['import', 'inspect', 'report', 'export', 'audit'],
  'Prices and tokens:': ['prices', 'cost', 'count'],
  'A team server:': ['invite', 'token', 'move', 'send'],
}

/** Sorts the help's commands under headings. */
export function groupCommands(program: Command): void {
  for (const [heading, names] of Object.entries(GROUPS))
    for (const command of program.commands) if (names.includes(command.name())) command.helpGroup(heading)
  program.configureHelp({ subcommandTerm: (command) => command.name() })
}

import { Command } from 'commander'
import manifest from '../../../package.json'
import { InputError } from '../../base/input-error'
import { print, type Printed } from '../terminal/printed'

export function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 65_536) return Number(text)
  throw new InputError(`--port takes a number from 0 to 65535, not "${text}".`)
}

export const program = new Command('turnscope')
  .description('An agent playground and trace inspector. With no command, serves the app and prints its link.')
  .version(manifest.version)
  .enablePositionalOptions()
  .exitOverride()
  .option('--port <number>', 'the port to serve on; 0 picks a free one', port)
  .option('--host <address>', 'the address to bind (default: 127.0.0.1)')
  .option('--no-open', 'do not open the link in a browser')
  .option('--team', 'serve a team or a class, with sign-in and projects')
  .option('--public-url <url>', 'with --team, the address at which people reach the server')
  .allowExcessArguments()
  .action(async (_, given: Command) => {
    const [stray] = given.args
    if (stray) throw new InputError(`There is no command "${stray}". See turnscope --help.`)
    await (await import('../server/serve')).serve(given.opts())
  })

/** A command that prints a result. Each loads its own code, so that none pays for another's. */
export function command(usage: string, description: string, action: (command: Command) => Promise<Printed>): Command {
  const added = program.command(usage).description(description).allowExcessArguments(false)
  return added
    .option('--json', 'print one JSON value')
    .action(async () => print(await action(added), added.opts().json === true))
}

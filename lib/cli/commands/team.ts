import { type Command, Option } from 'commander'
import { command } from './program'

const placeFlags = (added: Command) =>
  added
    .addOption(new Option('--role <admin|member|learner>', 'the role to give').choices(['admin', 'member', 'learner']))
    .option('--project <name>', 'the project, which is added if it is new')

placeFlags(
  command('token', 'On a team server, make a bearer token for one person in one project', async (given) =>
    (await import('../team/token')).token(given.opts()),
  )
    .option('--name <name>', 'the person, who is added if they are new')
    .addOption(new Option('--person <id>', 'the person by their id, in place of --name').conflicts('name'))
    .option('--ingest', 'the token can only add runs: over OTLP, or from record and proxy'),
)

placeFlags(
  command('invite', 'On a team server, make an invitation link', async (given) =>
    (await import('../team/invite')).invite(given.opts()),
  )
    .option('--uses <number>', 'how many people it admits (default 1)')
    .option('--days <number>', 'how long it lasts (default 7)')
    .addOption(
      new Option(
        '--person <id|name>',
        'make a way back in for this person: a link that signs in as them once',
      ).conflicts(['role', 'project', 'uses', 'days']),
    ),
)

command('move', 'Copy the data folder into the PostgreSQL database of TURNSCOPE_DATABASE_URL', async (given) =>
  (await import('../team/move')).move(given.opts()),
).option('--project <name>', 'put the runs in this project of a team server, which must be new or empty')

import { plural } from '../../base/format'
import type { McpServer } from '../../scenario/tool'
import { holdsDir } from '../../tools/config/server-folder'
import type { Design } from './design'

export const serversOf = ({ command, scenario, tasks, variants }: Design): McpServer[] =>
  command
    ? []
    : [scenario, ...tasks.flatMap((task) => task.scenario ?? []), ...variants].flatMap(({ servers = {} }) =>
        Object.values(servers),
      )

/** Whether each attempt starts its own servers. One that names `{dir}` asks for that. */
export const isFresh = (design: Design): boolean =>
  !design.command && (design.fresh ?? serversOf(design).some(holdsDir))

/** Whether what a tool writes to this server stays within one attempt. An HTTP tool has no server. */
export const isIsolated = (design: Design, server: McpServer | undefined): boolean =>
  server !== undefined && holdsDir(server) && isFresh(design)

/** Said of attempts that wrote to something which others also use. */
export function sharedStateWarning(design: Design, attempts: number): string {
  const wrote = `${plural(attempts, 'attempt')} wrote`
  if (!serversOf(design).some((server) => 'command' in server))
    return `${wrote} to a remote system that all of them share, so later ones may have found what earlier ones left. Reset it with "setup", and run one at a time.`
  return isFresh(design)
    ? `${wrote} to a server that is remote or has no {dir}. What it keeps outside its own process is shared, so later attempts may have found it.`
    : `${wrote} to a server that all of them share, so later ones may have found what earlier ones left. Turn on "fresh", and give the server {dir} for its files.`
}

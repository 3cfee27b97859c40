import type { McpServer } from '../../scenario/tool'

/** `${dir}` is a secret's name. */
const DIR = /(?<!\$)\{dir\}/g

export const withDir = (text: string, dir: string): string => text.replace(DIR, () => dir)

export const holdsDir = (server: McpServer): boolean =>
  'command' in server &&
  [server.command, ...server.args, ...Object.values(server.env), server.cwd ?? ''].some((text) => text.search(DIR) >= 0)

/** The server with `{dir}` filled in. `folder` is asked only if it has one. */
export function inFolder(server: McpServer, folder: () => string): McpServer {
  if (!('command' in server) || !holdsDir(server)) return server
  const fill = (text: string) => withDir(text, folder())
  const { command, args, env, cwd } = server
  return {
    command: fill(command),
    args: args.map(fill),
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, fill(value)])),
    cwd: cwd && fill(cwd),
  }
}

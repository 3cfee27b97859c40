import { readFile, stat } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { parseEnv } from 'node:util'
import { errorReply } from './respond'
import type { ModelRequest, OtherRequest, Reply } from './send'
import { type Environment, VENDOR_NAMES, VENDORS } from './vendors'

/** The nearest first, as python-dotenv looks. */
function envFilesFrom(folder: string): string[] {
  const parent = dirname(folder)
  return [join(folder, '.env.local'), join(folder, '.env'), ...(parent === folder ? [] : envFilesFrom(parent))]
}

/** A `.env` may also be a virtual environment's folder, or a password manager's pipe. */
async function variablesIn(file: string): Promise<Environment> {
  try {
    return (await stat(file)).isFile() ? { ...parseEnv(new TextDecoder().decode(await readFile(file))) } : {}
  } catch {
    return {}
  }
}

/**
 * Loading a `.env` file leaves a variable that is set as it is, so the proxy's address hides one in the file. Whether the
 * command loads the file cannot be known, and either guess may send its key to the wrong host. So the function that this
 * gives refuses what would go to such a variable's vendor. Undefined if no file names another address.
 */
export async function refuseHiddenUpstreams(env: Environment, cwd = '') {
  const refusals = new Map<string, string>()
  for (const file of envFilesFrom(resolve(/* turbopackIgnore: true */ cwd)).toReversed()) {
    const variables = await variablesIn(file)
    for (const { variable, origin, suffix } of VENDOR_NAMES.map((vendor) => VENDORS[vendor])) {
      const named = variables[variable]?.trim()
      if (!named || env[variable]?.trim()) continue
      const message = `nothing was sent, because ${file} sets ${variable} and your shell does not. Set it in the shell too, to that address or to ${origin}${suffix}, to say where calls go.`
      if (URL.parse(named)?.origin === origin) refusals.delete(origin)
      else refusals.set(origin, message)
    }
  }
  if (refusals.size === 0) return undefined
  return <Request extends ModelRequest | OtherRequest>(send: (request: Request) => Promise<Reply>) =>
    async (request: Request): Promise<Reply> => {
      const message = refusals.get(request.url.origin)
      return message ? errorReply(400, message) : send(request)
    }
}

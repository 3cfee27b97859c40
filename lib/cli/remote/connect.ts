import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DataFolderError, InputError, messageOf } from '../../base/input-error'
import { parseJson } from '../../base/json-path'
import { setPricesInUse } from '../../cost/prices/price-list'
import { type Engine, openEngine } from '../../engine/engine'
import { homeFolder } from '../../engine/home'
import { Connection } from '../../engine/remote/protocol'
import { digestOf } from '../../import/identity'
import { warn } from '../terminal/printed'
import { askServer, ServerDownError } from './ask-server'
import { type ServerSettings, serverSettings } from './settings'

const CONNECT_MS = 10_000

export interface Server extends ServerSettings {
  /** What this machine keeps for one person in one project of it. */
  folder: string
  person: Connection['person']
  linkTo(path: string): string
  /** Opens a database in or under `folder`. Its runs are priced as the server prices them. */
  open(folder: string): Promise<Engine>
  refreshPrices(signal: AbortSignal): Promise<void>
}

function inDataFolder<T>(work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw new DataFolderError(`${messageOf(error)}. Set TURNSCOPE_HOME to a folder you can write to.`)
  }
}

function remembered(file: string): Connection | undefined {
  try {
    return Connection.parse(parseJson(readFileSync(file, 'utf8')))
  } catch {
    return undefined
  }
}

/**
 * Checks the address and the token. With `mayBeDown`, a server that has taken this token before need not answer now, so
 * that its outage does not stop an agent from starting.
 */
export async function connect({ mayBeDown = false } = {}): Promise<Server> {
  const settings = serverSettings()
  const { address, token } = settings
  const root = join(homeFolder(), 'servers')
  const file = join(root, `${digestOf(`${address} ${token}`)}.json`)
  const ask = (query: string, signal: AbortSignal) =>
    askServer(settings, { route: `GET /api/remote${query}`, answer: Connection, signal })
  const connection = await ask('', AbortSignal.timeout(CONNECT_MS)).catch((error: unknown) => {
    if (!(error instanceof ServerDownError)) throw error
    const known = mayBeDown && remembered(file)
    if (!known) throw new InputError(`${error.message} Check TURNSCOPE_SERVER, or unset it to store on this machine.`)
    warn(`${error.message} Runs wait on this machine until it is back.`)
    return known
  })
  const { person, project } = connection
  const folder = join(root, digestOf(`${address} ${project?.id} ${person?.id}`))
  inDataFolder(() => {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    writeFileSync(file, JSON.stringify(connection))
  })
  if (!/^(https:|http:\/\/(localhost|127(\.\d+){3}|\[::1\])([:/]|$))/.test(address))
    warn(`${address} is unencrypted. Whoever can read the traffic sees the token and the runs.`)

  let { prices = { version: 0, own: [] } } = connection
  return {
    ...settings,
    folder,
    person,
    linkTo(path) {
      const url = new URL(address + path)
      if (project) url.searchParams.set('project', project.id)
      return url.href
    },
    open: (place) => openEngine(place).finally(() => setPricesInUse(prices)),
    async refreshPrices(signal) {
      prices = (await ask(`?prices=${prices.version}`, signal)).prices ?? prices
      setPricesInUse(prices)
    },
  }
}

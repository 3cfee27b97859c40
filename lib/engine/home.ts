import { randomBytes, randomUUID } from 'node:crypto'
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import envPaths from 'env-paths'
import { DataFolderError, messageOf } from '../base/input-error'
import { connectStorage, openStorage, type Storage } from '../store/storage'

export const homePath = (): string => resolve(process.env.TURNSCOPE_HOME || envPaths('turnscope', { suffix: '' }).data)

/** The data folder, as an absolute path. Created on first use, for its owner alone. */
export function homeFolder(): string {
  const folder = homePath()
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
  } catch (error) {
    throw new DataFolderError(
      `Cannot create the data folder ${folder} (${messageOf(error)}). Set TURNSCOPE_HOME to a folder you can write to.`,
    )
  }
  return folder
}

export const databaseAddress = (): string | undefined => process.env.TURNSCOPE_DATABASE_URL?.trim() || undefined

/** The PostgreSQL database that the environment names, or else the data folder's files. */
export function openHome(): Promise<Storage> {
  const address = databaseAddress()
  return address ? connectStorage(address) : openStorage(homeFolder())
}

export const accessToken = (): string => tokenOf('TURNSCOPE_TOKEN', 'token')

/** For OTLP senders. It can add traces, and do nothing else. */
export const ingestToken = (): string => tokenOf('TURNSCOPE_INGEST_TOKEN', 'ingest-token')

/** Begins the addresses of `turnscope proxy`, which so stay the same after a restart. */
export const proxyToken = (): string => tokenOf('TURNSCOPE_PROXY_TOKEN', 'proxy-token')

function tokenOf(variable: string, name: string): string {
  const given = process.env[variable]?.trim()
  if (given) return checked(given, variable, 'Change or unset it.')
  const file = join(homeFolder(), name)
  if (!existsSync(file)) createToken(file, variable)
  return checked(readFileSync(file, 'utf8').trim(), `The token in ${file}`, 'Delete the file to get a new one.')
}

/** A token travels in an HTTP header, which carries nothing else intact. */
function checked(token: string, source: string, nextStep: string): string {
  if (/^[!-~]+$/.test(token)) return token
  throw new DataFolderError(`${source} must be ASCII letters, digits or punctuation, with no spaces. ${nextStep}`)
}

/** A hard link appears whole and never replaces a file, so two first starts at once agree on one token. */
function createToken(file: string, variable: string): void {
  const draft = `${file}.${randomUUID()}`
  try {
    writeFileSync(draft, `${randomBytes(24).toString('base64url')}\n`, { mode: 0o600 })
    linkSync(draft, file)
  } catch (error) {
    if (existsSync(file)) return
    throw new DataFolderError(
      `Cannot write the token file ${file} (${messageOf(error)}). Set TURNSCOPE_HOME to another folder, or set ${variable}.`,
    )
  } finally {
    rmSync(draft, { force: true })
  }
}

// A PostgreSQL of our own on loopback, for tests and benchmarks.
import { execFile, execFileSync } from 'node:child_process'
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { freePort } from './free-port.js'

const DEBIAN = '/usr/lib/postgresql'

/** Debian keeps the server's programs off the PATH. */
export function postgresProgram(name) {
  const newest = existsSync(DEBIAN) && Math.max(...readdirSync(DEBIAN).map(Number))
  return newest ? join(DEBIAN, String(newest), 'bin', name) : name
}

/** PostgreSQL refuses to run as root. */
function account() {
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }))
  return process.getuid?.() === 0 ? { uid: id('-u'), gid: id('-g') } : undefined
}

/** With PostgreSQL's default settings. It ends with this process, at the latest. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'turnscope-postgres-'))
  const port = await freePort()
  const owner = account()
  if (owner) chownSync(folder, owner.uid, owner.gid)
  const options = { ...owner, cwd: folder, env: { ...process.env, PGDATA: join(folder, 'data') } }
  const run = (name, ...args) => promisify(execFile)(postgresProgram(name), args, options)
  const start = () => run('pg_ctl', 'start', '-l', 'log', '-o', `-h 127.0.0.1 -p ${port} -k ''`)
  function remove() {
    process.off('exit', remove)
    if (existsSync(join(folder, 'data/postmaster.pid')))
      execFileSync(postgresProgram('pg_ctl'), ['stop', '-s', '-m', 'immediate'], options)
    rmSync(folder, { recursive: true, force: true })
  }
  process.once('exit', remove)
  await run('initdb', '--no-sync', '--auth=trust', '--username=postgres', '--encoding=UTF8', '--locale=C.UTF-8')
  await start()
  const urlOf = (database) => `postgres://postgres@127.0.0.1:${port}/${database}`

  return {
    url: urlOf('postgres'),
    pid: () => parseInt(readFileSync(join(folder, 'data/postmaster.pid'), 'utf8')),
    /** Gives the new database's address. */
    async createDatabase(name) {
      await run('createdb', '--maintenance-db', urlOf('postgres'), name)
      return urlOf(name)
    },
    /** `immediate` is a crash: the next start recovers from the write-ahead log. */
    stop: (mode = 'fast') => run('pg_ctl', 'stop', '-m', mode),
    start,
    remove,
  }
}

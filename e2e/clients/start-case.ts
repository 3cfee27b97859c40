import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { startMockProvider } from '../support/mock-provider'
import type { Case } from './cases'

const CLI = join(import.meta.dirname, '../../dist/turnscope.js')
const PATH = ['node_modules/.bin', 'python/bin']
  .map((bin) => join(process.env.TURNSCOPE_CLIENTS!, bin))
  .concat(dirname(process.execPath), '/usr/bin', '/bin')
  .join(delimiter)

/** A case's mock and folder, for the length of a test. */
export async function startCase({ respond, env, files }: Case) {
  const folder = mkdtempSync(join(tmpdir(), 'turnscope-client-'))
  const mock = await startMockProvider(respond)
  onTestFinished(() => mock.close().then(() => rmSync(folder, { recursive: true })))
  const homeFiles = Object.entries(files?.(mock.origin) ?? {})

  /** Runs Turnscope as a new user, in the folder `place`. */
  function turnscope(place, args, variables = {}, note = 'Snow in Oslo.') {
    const [home, cwd] = [join(folder, place, 'home'), join(folder, place, 'project')]
    rmSync(join(folder, place), { recursive: true, force: true })
    for (const [path, text] of [...homeFiles, ['../project/note.txt', note], ['.profile', '']]) {
      mkdirSync(dirname(join(home, path)), { recursive: true })
      writeFileSync(join(home, path), text)
    }
    const all = { PATH, HOME: home, TURNSCOPE_HOME: join(folder, 'data'), ...variables, ...env?.(mock.origin) }
    return new Promise<any>((resolve) =>
      execFile(process.execPath, [CLI, ...args], { cwd, env: all, maxBuffer: 1e8 }, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, said: stdout + stderr, home }),
      ).stdin!.end(),
    )
  }

  return { folder, mock, homeFiles, turnscope }
}

import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = dirname(dirname(fileURLToPath(import.meta.url)))

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'))

process.env.NEXT_TELEMETRY_DISABLED = '1'

/** Says whether the program succeeded. Its output goes to standard error, which leaves ours to `--json` and the link. */
export const run = (program, args, options) =>
  spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0

/** The script behind a dependency's command. The shims in node_modules/.bin need a shell on Windows. */
export function binOf(name, command = name) {
  const folder = join(root, 'node_modules', name)
  const { bin } = readJson(folder, 'package.json')
  return join(folder, bin[command] ?? bin)
}

export const node = (args, options) => run(process.execPath, args, options)

/** On Windows npm is a batch file, which only a shell can start. */
export const npm = (args, options) =>
  process.platform === 'win32'
    ? run(`npm ${args.map((arg) => `"${arg}"`).join(' ')}`, [], { ...options, shell: true })
    : run('npm', args, options)

export function fail(message) {
  console.error(message)
  process.exit(1)
}

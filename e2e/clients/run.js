// npm run clients [-- -t NAME]: installs other makers' SDKs and agents, then records and replays each against the mock.
// It needs Linux, Python 3.10 and Node 22. They run with an empty home folder, a made-up key and no network but loopback.
import { cpSync, mkdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { binOf, fail, node, npm, run } from '../../scripts/run.js'

const here = import.meta.dirname
const folder = process.env.TURNSCOPE_CLIENTS ?? join(tmpdir(), 'turnscope-clients')

mkdirSync(folder, { recursive: true })
cpSync(join(here, 'package.json'), join(folder, 'package.json'))
const isInstalled =
  npm(['install', '--no-audit', '--no-fund'], { cwd: folder }) &&
  run('python3', ['-m', 'venv', join(folder, 'python')]) &&
  run(join(folder, 'python/bin/pip'), ['install', '--quiet', '-r', join(here, 'requirements.txt')])
if (!isInstalled) fail(`The clients could not be installed in ${folder}.`)
if (!node(['scripts/build.js'])) process.exit(1)

const vitest = [
  process.execPath,
  binOf('vitest'),
  'run',
  '--config',
  join(here, 'vitest.config.ts'),
  ...process.argv.slice(2),
]
const offline = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']
const env = { PATH: process.env.PATH, TURNSCOPE_CLIENTS: folder }
process.exit(run('unshare', [...offline, ...vitest], { env }) ? 0 : 1)

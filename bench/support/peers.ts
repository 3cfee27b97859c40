import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { npm, root } from '../../scripts/run.js'

const copies = join(root, 'bench/.cache/peers')

/** No peer reports to its makers, or is handed a key or a tracing address from this shell. */
export const PEER_ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(path|systemroot|te?mp(dir)?)$/i.test(name))),
  DO_NOT_TRACK: '1',
  LANGSMITH_TRACING: 'false',
  MASTRA_TELEMETRY_DISABLED: '1',
  MASTRA_OFFLINE: '1',
  MASTRA_AUTO_REFRESH_PROVIDERS: 'false',
  NODE_ENV: 'production',
}

/** The path of a script in bench/peers, in a copy where its packages are installed apart from the product's. */
export function peerScript(peer: string, script: string): string {
  cpSync(join(root, 'bench/peers'), copies, { recursive: true })
  const [manifest, stamp] = ['package.json', 'installed.json'].map((name) => join(copies, peer, name))
  const read = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : '')
  if (read(manifest) !== read(stamp)) {
    console.error(`  Installing ${peer}…`)
    const flags = ['--no-audit', '--no-fund', '--loglevel=error', `--prefix=${join(copies, peer)}`]
    if (!npm(['install', ...flags])) throw new Error(`${peer} could not be installed. See npm's message above.`)
    writeFileSync(stamp, read(manifest))
  }
  return join(copies, peer, script)
}

import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { Agent, fetch } from 'undici'
import { root } from '../../scripts/run.js'
import { temporaryFolder } from './server'

const SELF_SIGNED = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=127.0.0.1
  -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem`

/** nginx with the guide's own file, in which only the ports and the certificate's folder differ. */
export async function startNginx(port: number, [first, second]: number[]) {
  const folder = temporaryFolder()
  execFileSync('openssl', SELF_SIGNED.split(/\s+/), { cwd: folder, stdio: 'ignore' })
  const site = readFileSync(join(root, 'docs/guides/nginx.conf'), 'utf8')
    .replace(/:470([12]) /g, (_, which) => `:${which === '1' ? first : second} `)
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replaceAll('/etc/turnscope/', `${folder}/`)
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`)
  const main = `daemon off; master_process off; pid pid; error_log stderr crit; events { worker_connections 2048; }`
  writeFileSync(join(folder, 'nginx.conf'), `${main} http { access_log off; ${scratch.join(' ')}\n${site} }`)

  const child = spawn('nginx', ['-p', folder, '-e', 'stderr', '-c', 'nginx.conf'], {
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
  })
  process.once('exit', () => child.kill('SIGKILL'))
  const [log, ended] = [text(child.stderr), once(child, 'exit')]
  const url = `https://127.0.0.1:${port}`
  /** Trusts the certificate. Each has connections of its own, as a browser has. */
  const newAgent = () => new Agent({ connect: { ca: readFileSync(join(folder, 'certificate.pem')) } })
  const dispatcher = newAgent()
  while (!(await fetch(url, { method: 'HEAD', dispatcher }).catch(() => undefined))) {
    if (child.exitCode !== null) throw new Error(`nginx did not start: ${await log}`)
    await setTimeout(20)
  }
  return { newAgent, stop: () => (child.kill(), ended) }
}

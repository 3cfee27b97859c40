// Next's development server, on the same data folder and token as the real one.
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { buildThreads } from './build-threads.js'
import { install } from './install.js'
import { binOf, root } from './run.js'

const { port } = parseArgs({ options: { port: { type: 'string', default: '4749' } } }).values
const host = '127.0.0.1'

install()
await buildThreads(root)
const { build, stop } = await import('esbuild')
const entryPoints = [join(root, 'lib/engine/home.ts')]
const { outputFiles } = await build({ entryPoints, bundle: true, format: 'esm', platform: 'node', write: false })
await stop()
const { accessToken, homeFolder } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)

Object.assign(process.env, { TURNSCOPE_CWD: root, TURNSCOPE_HOME: homeFolder(), TURNSCOPE_HOST: host })
console.log(`http://${host}:${port}/#token=${encodeURIComponent(accessToken())}`)

process.argv = [process.execPath, binOf('next'), 'dev', root, '--hostname', host, '--port', port]
await import('next/dist/bin/next')

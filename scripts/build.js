// Brings dist/ up to date: the web app in dist/app, the command line in dist/cli. Does nothing if the sources are unchanged.
import { createHash } from 'node:crypto'
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { buildLibrary } from './build-library.js'
import { buildThreads } from './build-threads.js'
import { buildViewer } from './build-viewer.js'
import { install } from './install.js'
import { pinScripts } from './pin-scripts.js'
import { quickStart } from './quick-start.js'
import { binOf, fail, node, readJson, root } from './run.js'

const FOLDERS = ['app', 'components', 'lib', 'public', 'scripts']
const FILES = ['next.config.ts', 'package.json', 'package-lock.json', 'postcss.config.mjs', 'tsconfig.json']

const dist = join(root, 'dist')
const app = join(dist, 'app')

const filesIn = (folder) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true }) : [])
    .map((path) => join(folder, path))
    .filter((path) => statSync(path).isFile())

/** By content, because a checkout or a copy says nothing true about when a file changed. */
function hashSources() {
  const hash = createHash('sha256')
  const paths = [...FILES.map((file) => join(root, file)), ...FOLDERS.flatMap((folder) => filesIn(join(root, folder)))]
  for (const path of paths.filter((path) => !/\.test(-support)?\.tsx?$/.test(path)).toSorted())
    hash.update(`\0${path.slice(root.length)}\0`).update(readFileSync(path))
  return hash.digest('hex')
}

/** Takes named parts of Next's standalone output, which may also hold .env files and whatever else it traced. */
function copyApp() {
  const copy = (from, to) => cpSync(join(root, from), join(app, to), { recursive: true, dereference: true })
  copy('.next/standalone/.next', '.next')
  copy('.next/standalone/node_modules', 'node_modules')
  copy('.next/static', '.next/static')
  if (existsSync(join(root, 'public'))) copy('public', 'public')

  const manifest = join(app, '.next', 'required-server-files.json')
  const withoutRoot = (_, value) => (typeof value === 'string' ? value.replace(root, '.') : value)
  writeFileSync(manifest, JSON.stringify(readJson(manifest), withoutRoot))

  for (const page of filesIn(join(app, '.next', 'server')).filter((path) => path.endsWith('.html')))
    writeFileSync(page, pinScripts(readFileSync(page, 'utf8')))
}

async function bundleCli() {
  const esbuild = await import('esbuild')
  await esbuild.build({
    absWorkingDir: root,
    entryPoints: { main: 'lib/cli/main.ts', worker: 'app/worker.ts', follower: 'app/follower.ts' },
    outdir: 'dist/cli',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    minifySyntax: true,
    minifyWhitespace: true,
    plugins: quickStart,
    // Bundled CommonJS packages call `require` for Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  })
  await buildThreads(dist)
  await buildLibrary(join(dist, 'library'))
  await esbuild.stop()
  cpSync(join(root, 'lib/samples/sample-agent.mjs'), join(dist, 'sample-agent.mjs'))
  writeFileSync(join(dist, 'turnscope.js'), "#!/usr/bin/env node\nimport './cli/main.js'\n", { mode: 0o755 })
}

/** Next does not say what it bundled, so every installed package is named. Equal texts stand once. */
function writeNotices() {
  const modules = join(root, 'node_modules')
  const isNotice = (path) =>
    /^(licen[cs]e|notice)(-[\w-]+)?(\.(md|markdown|txt))?$/i.test(basename(path)) &&
    statSync(join(modules, path)).isFile()
  const owners = new Map()
  for (const path of readdirSync(modules, { recursive: true }).filter(isNotice).toSorted()) {
    const text = readFileSync(join(modules, path), 'utf8').trim()
    owners.set(text, [...(owners.get(text) ?? []), dirname(path)])
  }
  const priceLicence = readFileSync(join(root, 'lib/cost/prices/LICENSE'), 'utf8').trim()
  owners.set(priceLicence, [...(owners.get(priceLicence) ?? []), 'the price data of genai-prices'])
  const head = 'Turnscope is built from and with these packages. Some are only its tools, and are not in this folder.\n'
  const notices = [...owners].map(([text, names]) => `\n===== ${names.join(', ')}\n\n${text}\n`)
  writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), head + notices.join(''))
}

install()
const stamp = join(dist, 'sources.sha256')
const sources = hashSources()
if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== sources) {
  console.error('Building Turnscope…')
  if (!node([binOf('next'), 'build'], { env: { ...process.env, NODE_ENV: 'production' } }))
    fail('The build failed. See the message above.')
  rmSync(dist, { recursive: true, force: true })
  copyApp()
  await buildViewer(app)
  await bundleCli().catch(({ errors, message }) => fail(errors ? 'The build failed. See the message above.' : message))
  writeNotices()
  writeFileSync(stamp, sources)
}

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fail, npm, readJson, root } from './run.js'

function isInstalled([path, { version, optional, devOptional }]) {
  if (!existsSync(join(root, path, 'package.json'))) return optional || devOptional
  return path === '' || readJson(root, path, 'package.json').version === version
}

/** Installs the dependencies, unless node_modules matches the lockfile already. */
export function install() {
  const [major, minor] = process.versions.node.split('.').map(Number)
  if (major < 20 || (major === 20 && minor < 19))
    fail(`Turnscope needs Node 20.19 or later, and this is ${process.versions.node}. Get it from https://nodejs.org.`)
  if (Object.entries(readJson(root, 'package-lock.json').packages).every(isInstalled)) return

  console.error('Installing dependencies…')
  installInto(root, ['--include=dev'])
}

export function installInto(folder, args) {
  // No dependency needs its install script, and our own `prepare` would start a build.
  const flags = ['--no-save', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']
  // An outer npm command hands its own settings down through the environment.
  const reset = ['--global=false', '--dry-run=false', `--prefix=${folder}`]
  if (!npm(['install', ...args, ...flags, ...reset]))
    fail('The dependencies could not be installed. See the message from npm above, then try again.')
}

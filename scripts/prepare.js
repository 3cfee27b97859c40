// Run by npm after a plain `npm install`, before it packs, and in its temporary clone when it installs from a git URL.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'
import { installInto } from './install.js'
import { readJson, root } from './run.js'

await import('./build.js')

// Under `npm install --global GIT_URL`, npm prepares its clone with a second install that inherits --global. That one
// swaps the destination folder, dependencies and all, for a link to the clone, which is about to be deleted. Undo that.
const { _PACOTE_NO_PREPARE_: inGitClone, npm_config_global_prefix: prefix } = process.env
if (inGitClone && prefix) {
  const { name, dependencies } = readJson(root, 'package.json')
  const destination = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name)
  if (existsSync(destination) && realpathSync(destination) === root) {
    unlinkSync(destination)
    mkdirSync(destination)
    installInto(
      destination,
      Object.entries(dependencies).map((nameAndRange) => nameAndRange.join('@')),
    )
  }
}

import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { temporaryFolder } from './server'

/** The manual's example server, as `server.js` in a project of its own. */
export function notesServer() {
  const folder = temporaryFolder()
  const file = join(folder, 'server.js')
  copyFileSync('docs/examples/notes-server.mjs', file)
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}')
  const edit = (from: string, to: string) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to))
  return {
    folder,
    command: `node "${file}"`,
    edit,
    release: () => edit("process.argv.includes('--next')", 'true'),
  }
}

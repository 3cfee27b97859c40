// Runs the commands in each page's `console` blocks on the build, and writes what they print under them. It needs `sh`.
import { spawnSync } from 'node:child_process'
import { cpSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from '@playwright/test'
import { temporaryFolder } from '../../e2e/support/server'
import { blocksOf, fenced, PAGES } from './markdown'

/** A page's commands share a folder. In them, `ID` stands for the run that was printed last. */
function newShell() {
  const cwd = temporaryFolder()
  cpSync('docs/examples', join(cwd, 'docs/examples'), { recursive: true })
  const env = {
    PATH: process.env.PATH,
    TURNSCOPE_HOME: cwd,
    NODE: process.execPath,
    BUILT: resolve('dist/turnscope.js'),
  }
  let id = ''
  return (command: string): string => {
    const script = `turnscope() { "$NODE" "$BUILT" "$@"; }\n${command.replace(/\bID\b/, id)}`
    const { stdout, stderr, status } = spawnSync('sh', ['-c', script], { cwd, env, encoding: 'utf8' })
    // Status 1 is a failed check, which some pages show. A pipe hides the status, and then prints nothing.
    expect(status === 0 ? stdout !== '' || !command.includes('|') : status === 1 && stdout !== '', stderr).toBe(true)
    id = /^Run +(\w+)$/m.exec(stdout)?.[1] ?? id
    return `$ ${command}\n${stdout}`.trimEnd()
  }
}

for (const { path, text } of PAGES.filter((page) => blocksOf(page.text, 'console').length > 0))
  test(path, () => {
    const run = newShell()
    const rerun = (block: string) => fenced('console', (block.match(/(?<=^\$ ).+/gm) ?? []).map(run).join('\n'))
    writeFileSync(path, text.replaceAll(/^```console\n.*?^```/gms, rerun))
  })

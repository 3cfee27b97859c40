import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { textOf } from '../../base/content'
import { createMcpPool } from './pool'

export const none = () => undefined

const source = readFileSync(join(import.meta.dirname, 'awkward-server.test-support.ts'), 'utf8')

export const awkward = (mode = 'plain', env = {}) => ({
  command: process.execPath,
  args: ['--input-type=module', '-e', source.replaceAll('${', () => '$${'), mode],
  env,
})

export function testPool(options = {}) {
  const pool = createMcpPool(options)
  onTestFinished(() => pool.close())
  return pool
}

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'turnscope-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

export const namesOf = (tools) => tools.map((tool) => tool.contract.name)

export async function call(tools, name, args = {}, signal = new AbortController().signal) {
  const result = await tools.find((tool) => tool.contract.name === name).run(args, { signal })
  return { ...result, text: textOf(result.content) }
}

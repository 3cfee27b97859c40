import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import { beforeEach, expect, test, vi } from 'vitest'
import { accessToken, homeFolder } from './home'

let home: string

beforeEach(() => {
  const parent = mkdtempSync(join(tmpdir(), 'turnscope-'))
  home = join(parent, 'new', 'data')
  vi.stubEnv('TURNSCOPE_HOME', relative('.', home))
  vi.stubEnv('TURNSCOPE_TOKEN', '')
  return () => rmSync(parent, { recursive: true })
})

test('the data folder is absolute, and its token is made once', () => {
  expect(homeFolder()).toBe(home)
  expect(accessToken()).toMatch(/^[\w-]{32}$/)
  expect(accessToken()).toBe(accessToken())
  expect(readdirSync(home)).toEqual(['token'])
})

test.skipIf(process.platform === 'win32')('both are for their owner alone', () => {
  accessToken()
  expect(statSync(home).mode & 0o777).toBe(0o700)
  expect(statSync(join(home, 'token')).mode & 0o777).toBe(0o600)
})

test('TURNSCOPE_TOKEN wins over the file, which may have been saved by an editor', () => {
  writeFileSync(join(homeFolder(), 'token'), '\uFEFFmine\r\n')
  expect(accessToken()).toBe('mine')
  vi.stubEnv('TURNSCOPE_TOKEN', 'given')
  expect(accessToken()).toBe('given')
})

test('an empty or unsendable token is refused', () => {
  writeFileSync(join(homeFolder(), 'token'), '\n')
  expect(accessToken).toThrow(/Delete the file/)
  vi.stubEnv('TURNSCOPE_TOKEN', 'två ord')
  expect(accessToken).toThrow(/^TURNSCOPE_TOKEN must be/)
})

test('a data folder that cannot be made names the setting', () => {
  writeFileSync(join(homeFolder(), 'file'), '')
  vi.stubEnv('TURNSCOPE_HOME', join(home, 'file'))
  expect(homeFolder).toThrow(/Set TURNSCOPE_HOME/)
})

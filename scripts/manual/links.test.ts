import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { PAGES } from './markdown'

const withoutCodeBlocks = (text) => text.replaceAll(/^ *```.*?^ *```/gms, '')

/** As GitHub makes them. */
const anchorsOf = (path) =>
  [...withoutCodeBlocks(readFileSync(path, 'utf8')).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  )

/** Each as a path from the root, with its anchor. Links to other sites are left out, since tests use no network. */
const linksOf = ({ path, text }) =>
  [...withoutCodeBlocks(text).matchAll(/\]\((?!https?:)([^)#]*)(#[^)]*)?\)/g)].map(
    ([, file, anchor = '']) => (file ? join(dirname(path), file) : path) + anchor,
  )

function isDead(link) {
  const [file, anchor] = link.split('#')
  return !existsSync(file) || (anchor !== undefined && !anchorsOf(file).includes(anchor))
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))

test.each(PAGES)('$path has no dead link, and names no source file that is gone', (page) => {
  const sources =
    page.text.match(/(?<=[`\s])(?:app|bench|components|e2e|lib|public|scripts)\/[\w./-]*\w(?=[`\s])/g) ?? []
  expect([...linksOf(page), ...sources].filter(isDead)).toEqual([])
})

test('a missing file and a missing heading are both dead', () => {
  const text = '[a](../README.md#docs) [b](../README.md#nope) [c](nope.md) [d](https://example.com)'
  expect(linksOf({ path: 'docs/a.md', text }).filter(isDead)).toEqual(['README.md#nope', join('docs', 'nope.md')])
})

test('every file under docs is linked to', () => {
  const linked = new Set(PAGES.flatMap(linksOf).map((link) => link.split('#')[0]))
  expect(filesIn('docs').filter((file) => !linked.has(file))).toEqual([])
})

test('the pages that messages and comments name exist', () => {
  const sources = ['app', 'bench', 'components', 'lib', 'scripts']
    .flatMap(filesIn)
    .filter((file) => /(?<!\.test)\.(tsx?|js)$/.test(file) && !file.includes('node_modules'))
  const named = sources.flatMap((file) => readFileSync(file, 'utf8').match(/\bdocs\/[\w/-]+\.md(#[\w-]+)?/g) ?? [])
  expect(named).not.toEqual([])
  expect(named.filter(isDead)).toEqual([])
})

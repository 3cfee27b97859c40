import { spawnSync } from 'node:child_process'
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, posix, relative } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { binOf, root } from './run.js'

const uses = (path: string, kind = '') => `import ${kind} { a } from '${path}'\nexport type B = typeof a\n`
const DIRECTION = 'eslint(no-restricted-imports)'
const CYCLE = 'import(no-cycle)'

const cases: [file: string, code: string, rule?: string][] = [
  ['lib/base/up.ts', uses('../trace/events'), DIRECTION],
  ['lib/trace/listing/up.ts', uses('../../loop/loop', 'type'), DIRECTION],
  ['lib/trace/listing/down.ts', uses('../../base/format')],
  ['lib/store/lazy.ts', "export const load = () => import('../engine/home')", DIRECTION],
  ['lib/loop/down.ts', uses('../guards/call')],
  ['lib/loop/alias.ts', uses('@/lib/trace/events'), DIRECTION],
  ['lib/loop/free.test.ts', uses('../store/store')],
  ['lib/engine/framework.ts', uses('next/server'), DIRECTION],
  ['lib/cli/framework.ts', uses('react'), DIRECTION],
  ['components/node.ts', uses('node:fs'), DIRECTION],
  ['components/store.ts', uses('@/lib/store/store'), DIRECTION],
  ['components/types.ts', uses('@/lib/store/store', 'type')],
  ['components/ui/up.ts', uses('@/components/api/call', 'type'), DIRECTION],
  ['components/api/up.ts', uses('@/components/state/run/run-view'), DIRECTION],
  ['components/state/up.ts', uses('../setup/model/model-button'), DIRECTION],
  ['components/state/node.ts', uses('node:fs'), DIRECTION],
  ['components/setup/model/up.ts', "export const load = () => import('@/components/run/chat/chat')", DIRECTION],
  ['components/run/chat/down.ts', uses('@/components/setup/model/model-button')],
  ['components/pages/learn/page.ts', uses('@/components/pages/diff/align'), DIRECTION],
  ['components/ui/one.ts', "import type { Two } from './two'\nexport type One = { two: Two }", CYCLE],
  ['components/ui/two.ts', "import type { One } from './one'\nexport type Two = { one: One }", CYCLE],
  ['lib/cost/one.ts', "import { two } from './two'\nexport const one = (): number => two()", CYCLE],
  ['lib/cost/two.ts', "import { one } from './one'\nexport const two = (): number => one()", CYCLE],
  ['lib/cost/floating.ts', 'const work = async () => 1\nwork()\nexport { work }', 'typescript(no-floating-promises)'],
]

test('the linter enforces the import directions, and forbids cycles and floating promises', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'turnscope-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  copyFileSync(join(root, '.oxlintrc.json'), join(cwd, '.oxlintrc.json'))
  for (const [file, code] of cases) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true })
    writeFileSync(join(cwd, file), code)
  }
  const args = [binOf('oxlint'), '--format=json', cwd]
  const { stdout } = spawnSync(process.execPath, [...args, '-c', join(cwd, '.oxlintrc.json')], { encoding: 'utf8' })
  const found = JSON.parse(stdout).diagnostics.map(({ filename, code }) => `${relative(cwd, filename)} ${code}`)
  const expected = cases.filter(([, , rule]) => rule).map(([file, , rule]) => `${join(file)} ${rule}`)
  expect(found.toSorted()).toEqual(expected.toSorted())
})

test('no folder of components imports itself by way of others', () => {
  const imports = new Map<string, Set<string>>()
  for (const found of readdirSync(join(root, 'components'), { recursive: true, encoding: 'utf8' })) {
    const file = found.replaceAll('\\', '/')
    if (!/(?<!\.test)\.tsx?$/.test(file)) continue
    const folder = posix.dirname(file)
    const code = readFileSync(join(root, 'components', file), 'utf8')
    const others = [...code.matchAll(/'(@\/components|\.)\/(.+)\/[\w-]+'/g)].map(([, from, path]) =>
      from === '.' ? `${folder}/${path}` : path,
    )
    imports.set(folder, new Set([...(imports.get(folder) ?? []), ...others]))
  }
  expect(imports.get('run/chat')).toContain('state/run')
  for (const [folder, direct] of imports) {
    const reached = new Set(direct)
    for (const other of reached) for (const next of imports.get(other) ?? []) reached.add(next)
    expect([...reached], folder).not.toContain(folder)
  }
})

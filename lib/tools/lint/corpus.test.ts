import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { lint } from './lint'
import { readForLint } from './read-for-lint'

const corpus = process.env.TURNSCOPE_CORPUS
const read = (name) => readForLint(readFileSync(join(corpus, 'catalogs', `${name}.json`), 'utf8'))
const flagged = (name, rule) => lint(read(name)).flatMap((finding) => (finding.rule === rule ? finding.tool : []))

describe.skipIf(!corpus)('real catalogs', () => {
  test("the only errors are web3-research's nine empty descriptions", () => {
    const names = readdirSync(join(corpus, 'catalogs')).flatMap((file) => /^(.*)\.json$/.exec(file)?.[1] ?? [])
    expect(names).toEqual(expect.arrayContaining(['github', 'filesystem', 'playwright', 'china-rail-12306']))
    const errors = names.flatMap((name) =>
      lint(read(name)).flatMap(({ severity, rule }) => (severity === 'error' ? `${name} ${rule}` : [])),
    )
    expect(errors).toEqual(Array(9).fill('web3-research empty-description'))
  })

  test('short descriptions with every argument described raise few warnings', () => {
    const tools = read('github')
    expect(lint(tools).filter(({ severity }) => severity === 'warning').length).toBeLessThan(tools.length / 10)
  })

  test("arguments that the tool's prose explains are explained", () => {
    expect(flagged('openstreetmap', 'unexplained-argument')).toEqual([])
    expect(flagged('powerpoint', 'unexplained-argument')).toContain('add_chart')
  })

  test('Chinese raises nothing', () => expect(lint(read('china-rail-12306'))).toEqual([]))

  test('repeated definitions are found', () => {
    expect(flagged('notion', 'unused-definitions')).toHaveLength(read('notion').length)
  })

  test('two servers for one job have confusable tools', () => {
    const both = lint([...read('playwright'), ...read('playwright-community')])
    const pairs = both.flatMap(({ rule, tool, message }) => (rule === 'confusable' ? `${tool} ${message}` : []))
    expect(pairs).toContainEqual(expect.stringMatching(/^browser_navigate .* playwright_navigate:/))
  })
})

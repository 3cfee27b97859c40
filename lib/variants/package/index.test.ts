import { afterEach, expect, test, vi } from 'vitest'
import { applyVariant } from './index'

const LOG = Array.from({ length: 300 }, (_, line) => `line ${line}\n`).join('')
const TOOLS = [{ name: 'log', description: 'Old.' }, { name: 'erase' }]
const handleIn = (page) => /"result":"(r\d+)"/.exec(page)[1]
const warned = () => vi.spyOn(process, 'emitWarning').mockImplementation(() => {})
afterEach(() => vi.restoreAllMocks())

test('offers the tools of a variant file, and answers the calls that are not to be run', () => {
  const file =
    'policy: log=window:200\ntools: log\noverrides: {log: {name: read_log, description: New.}}\nmodel: openai:small'
  const applied = applyVariant(file, TOOLS)
  expect(applied).toMatchObject({
    model: 'small',
    notes: [],
    tools: [{ name: 'read_log', description: 'New.' }, { name: 'read_result' }],
  })
  expect(Object.keys(applied.tools[0])).toEqual(['name', 'description', 'parameters'])
  expect([applied.answer('read_log', {}), applied.ownName('read_log')]).toEqual([undefined, 'log'])
  expect(applied.answer('erase', {})).toContain('tool_not_available')

  const result = handleIn(applied.observe('read_log', LOG))
  expect(applied.answer('read_result', JSON.stringify({ result, search: 'line 271' }))).toContain('line 271')
  expect(applied.answer('read_result', '{"res')).toContain('unknown_result')
})

test('the pages of a result hold all of it, under a handle that no other text gets after a restart', () => {
  const [before, after] = [applyVariant({ policy: 'window:200' }), applyVariant({ policy: 'window:200' })]
  const first = before.observe('log', LOG)
  const result = handleIn(first)
  const pages = Array.from({ length: /of (\d+)/.exec(first)[1] }, (_, page) =>
    before.answer('read_result', { result, page: page + 1 }),
  )
  expect(pages.join('').replace(/\[Page [^\]]*\]/g, '')).toBe(LOG)

  after.observe('log', `${LOG}more`)
  expect(after.answer('read_result', { result })).toContain('unknown_result')
  expect(after.observe('log', LOG)).toBe(first)
  expect(after.answer('read_result', { result })).toBe(pages[1])
})

test('a value is written as JSON, and a tool with no policy passes whole', () => {
  const { observe, tools } = applyVariant({ policy: 'orders=compact' })
  const orders = [1, 2, 3].map((id) => ({ id, state: 'paid' }))
  expect([tools, observe('orders', orders)]).toEqual([[], '[3 rows:id,state\n1,paid\n2,paid\n3,paid]'])
  expect(observe('other', LOG.repeat(50))).toBe(LOG.repeat(50))
})

test('what cannot apply is said, and a mistake is refused', () => {
  const warnings = warned()
  const variant = 'policy: [mask:2, lgo=compact]\nretries: 2\ncommand: [a]\noverrides: {log: {effect: read-only}}'
  expect(applyVariant(variant, TOOLS).notes).toEqual([
    expect.stringContaining('left out: retries, command, overrides.log.effect, the policy mask.'),
    expect.stringContaining('names lgo'),
  ])
  expect(warnings).toHaveBeenCalledTimes(2)
  expect(applyVariant({ tools: ['log'] }).notes).toEqual([expect.stringContaining('Pass yours')])
  expect(() => applyVariant({ policy: 'window' })).toThrow('whole number of tokens')
  expect(() => applyVariant({ policy: 'pick:a[' })).toThrow('not a JMESPath expression')
  expect(() => applyVariant('variant.yaml')).toThrow('expected named settings')
})

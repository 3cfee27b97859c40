import type { JsonObject } from '../../base/content'

export type Files = ReadonlyMap<string, string>

export const ZONES = 120

export const ratesOf = (zone: number) => ({ base: 3 + (zone % 7), perKilogram: 1 + (zone % 5) * 0.25 })

/** Ten lines and about a hundred tokens. */
const zoneRule = (zone: number) => `// Zone ${zone}: a base fee, plus a rate for each kilogram.
exports.zone${zone} = function (kilograms) {
  const base = ${ratesOf(zone).base}
  const perKilogram = ${ratesOf(zone).perKilogram}
  if (!(kilograms > 0)) {
    throw new RangeError('the weight must be above zero')
  }
  return base + perKilogram * kilograms
}

`

const SAMPLE_PROJECT: Files = new Map(
  Object.entries({
    'src/cart.js': `// Sample code. The total of a cart, less a discount in per cent.
exports.total = function (items, discount) {
  const sum = items.reduce((all, item) => all + item.price * item.count, 0)
  return sum - discount
}
`,
    'src/shipping.js': Array.from({ length: ZONES }, (_, index) => zoneRule(index + 1)).join(''),
    'test/cart.test.js': `const { total } = require('src/cart.js')
test('adds up the items', () => equal(total([{ price: 20, count: 3 }], 0), 60))
test('takes off 10 per cent', () => equal(total([{ price: 100, count: 2 }], 10), 180))
`,
    'test/shipping.test.js': `const { zone1 } = require('src/shipping.js')
test('prices a parcel', () => equal(zone1(4), 9))
`,
  }),
)

const PREFIX = 'file '

/** The sample project with this run's changes. It exists only in the run's events, and no path reaches the host. */
export function workspaceFilesOf(world: Readonly<JsonObject>): Files {
  const files = new Map(SAMPLE_PROJECT)
  for (const [key, text] of Object.entries(world)) {
    if (!key.startsWith(PREFIX)) continue
    if (typeof text === 'string') files.set(key.slice(PREFIX.length), text)
    else files.delete(key.slice(PREFIX.length))
  }
  return files
}

/** The change to the world that turns one workspace into another. Null deletes a file. */
export const changeBetween = (before: Files, after: Files): JsonObject =>
  Object.fromEntries(
    [...new Set([...before.keys(), ...after.keys()])]
      .filter((path) => before.get(path) !== after.get(path))
      .map((path) => [PREFIX + path, after.get(path) ?? null]),
  )

/** For the sandbox: a function of the files that runs those under test/ and reports on them. */
export const TEST_RUNNER = `(files, only) => {
  const report = { passed: 0, failed: 0, failures: [] }
  const equal = (got, wanted) => {
    if (got !== wanted) throw new Error('expected ' + wanted + ', got ' + got)
  }
  const attempt = (name, work) => {
    try {
      work()
      return true
    } catch (error) {
      report.failed = report.failures.push(name + ': ' + error.message)
    }
  }
  const test = (name, work) => attempt(name, work) && report.passed++
  const load = (path) => {
    if (typeof files[path] !== 'string') throw new Error('there is no file ' + path)
    const module = { exports: {} }
    Function('module', 'exports', 'require', 'test', 'equal', files[path])(module, module.exports, load, test, equal)
    return module.exports
  }
  for (const path of only ? [only] : Object.keys(files).filter((path) => path.startsWith('test/')))
    attempt(path, () => load(path))
  return report
}`

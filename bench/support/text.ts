import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from '../../scripts/run.js'

/** Seeded, from 0 to 1. */
export function randomFrom(seed: number): () => number {
  const next = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
  next()
  return next
}

function textIn(folder: string, ending: RegExp): string {
  const paths = readdirSync(join(root, 'node_modules', folder), { recursive: true, encoding: 'utf8' })
  return paths
    .filter((path) => ending.test(path))
    .toSorted()
    .map((path) => readFileSync(join(root, 'node_modules', folder, path), 'utf8'))
    .join('\n')
}

let library: { prose: string; code: string } | undefined

function records(random: () => number, length: number, prose: string): string {
  const digits = (radix: number, count: number) =>
    random()
      .toString(radix)
      .slice(2, 2 + count)
  const rows: string[] = []
  for (let size = 0; size < length; size += rows.at(-1)!.length + 1) {
    const at = Math.floor(random() * (prose.length - 100))
    const row = {
      id: `ord_${digits(36, 8)}`,
      customer: Number(digits(10, 5)),
      placed: new Date(1.7e12 + Math.floor(random() * 1e8) * 1000).toISOString(),
      status: ['paid', 'shipped', 'returned', 'open'][Math.floor(random() * 4)],
      total: Math.round(random() * 50_000) / 100,
      note: prose.slice(at, at + 100).replace(/[^a-z]+/gi, ' '),
    }
    rows.push(JSON.stringify(row))
  }
  return `[${rows.join(',')}]`
}

/**
 * What a tool might return, about `length` characters long and other for each `n`: in turn a stretch of Next's manual, a
 * stretch of its source code, and synthetic JSON records with random ids.
 */
export function sampleText(n: number, length: number): string {
  library ??= { prose: textIn('next/dist/docs', /\.md$/), code: textIn('next/dist/esm/server', /\.js$/) }
  const random = randomFrom(n * 7919 + length)
  if (n % 3 === 2) return records(random, length, library.prose)
  const source = n % 3 ? library.code : library.prose
  const start = Math.floor(random() * source.length)
  const first = source.slice(start, start + length)
  const rest = Math.max(0, start + length - source.length)
  return first + ''.padEnd(rest, source)
}

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { textOf } from '../base/content'
import { countTokens } from '../cost/count-tokens'
import { applyPolicy } from '../policies/apply-policy'
import { expand } from '../policies/compact/expand.test-support'
import { readTrees } from '../policies/compact/json-tree'
import { observationOf } from '../trace/run'
import { read } from './traces.test-support'

const folder = process.env.TURNSCOPE_CORPUS && join(process.env.TURNSCOPE_CORPUS, 'traces')

/** An encoded image has twice the tokens of all other JSON results together, and no notation shortens it. */
const ENCODED = /[\w+/]{10000}/

test.skipIf(!folder)(
  'compact removes a third of the tokens of real JSON results, and none of their values',
  async () => {
    let [before, after] = [0, 0]
    for (const file of Object.keys(JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'))))
      for (const { run } of (await read(readFileSync(join(folder, file)))).runs)
        for (const call of run.calls.values()) {
          const result = textOf(observationOf(call) ?? [])
          if (!readTrees(result) || ENCODED.test(result)) continue
          const { text, tokens } = applyPolicy(result, false, { kind: 'compact' }, { count: countTokens, reader: null })
          expect(expand(text)).toEqual(expand(result))
          before += countTokens(result)
          after += tokens
        }
    expect(before).toBeGreaterThan(70_000)
    expect(after / before).toBeLessThan(2 / 3)
  },
  60_000,
)

import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'

const LIB = join(import.meta.dirname, '../..')
const GATES = /^engine\/(gate|grants)\//

const sources = ['engine', 'http']
  .flatMap((folder) =>
    readdirSync(join(LIB, folder), { recursive: true }).map((name) => `${folder}/${name}`.replaceAll('\\', '/')),
  )
  .filter((path) => path.endsWith('.ts') && !/\.test|test-support/.test(path) && !GATES.test(path))

const using = (pattern) => sources.filter((path) => pattern.test(readFileSync(join(LIB, path), 'utf8'))).toSorted()

test.each([
  ['calls a provider', /\b(providerModel|listModels|connectProvider|openStream)\b.* from /, []],
  [
    'calls an address',
    /\b(sendRequest|proxiedFetch|httpTool|definedTool)\b|(?<![.\w])fetch\(|import (?!type).*'(node:https?|undici)'/,
    // The operator's sign-in provider, which no request can choose.
    ['engine/team/provider.ts'],
  ],
  ['starts a program', /child_process|cross-spawn|\b(spawnTree|runCommand|openSession|McpConnection)\b/, []],
  ['reads a variable by its name', /\bfromEnvironment\b/, ['engine/access.ts']],
  // It only chooses the pool for what the gate has allowed.
  [
    'connects to an MCP server',
    /pool\w*(\(\w*\))?\.(tools|use|connect|reconnect|signIn)\(/i,
    ['engine/experiments/own-servers.ts'],
  ],
])('no use case or handler %s but through the gate', (_, pattern, allowed) => {
  expect(using(pattern)).toEqual(allowed)
})

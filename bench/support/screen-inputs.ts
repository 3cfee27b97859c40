import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { runCli, temporaryFolder } from '../../e2e/support/server'
import { sessionStep } from './session-lines'
import { sampleText } from './text'
import type { Turnscope } from './turnscope'

const sentence = (n: number, length: number) => sampleText(3 * n, length).replace(/[^a-z.]+/gi, ' ')
const sum = (n: number) => ({ tool: 'calculate', args: { expression: `${n} + 1` } })
const bill = (n: number) => `Bill ${n} was 1,840 for 2 people, paid on 2027-01-02 with a tip of ${n}.50. Add 1.`
const scripted = (call: object[], say: string) => ({
  builtins: ['calculate'],
  caps: { iterations: 'none', tokens: 'none', costUsd: 'none', seconds: 'none' },
  script: [{ message: '.', rules: [{ when: { calls: { calculate: 0 } }, call }, { say }] }],
})

/** Starts a turn and waits for its end. */
async function turn(server: Turnscope, path: string, body: object): Promise<string> {
  const { id } = await server.api(path, body)
  await (await server.request(`runs/${id}/events?from=1000000`)).arrayBuffer()
  return id
}

const ANSWER = [
  'It is **1,841**, or 920.5 each.',
  ...[1, 2, 3, 4, 5].map((n) => `- **Note.** ${sentence(n, 250)}`),
].join('\n')

/** Each answer is Markdown, with figures that are traced to their source. */
export async function manyTurns(server: Turnscope, turns: number): Promise<string> {
  const scenario = scripted([sum(1840)], ANSWER)
  const id = await turn(server, 'runs', { scenario, message: bill(0) })
  for (let n = 1; n < turns; n++) await turn(server, `runs/${id}/turns`, { message: bill(n) })
  return id
}

export function parallelCalls(server: Turnscope, length: number): Promise<string> {
  const calls = Array.from({ length }, (_, n) => sum(n))
  return turn(server, 'runs', { scenario: scripted(calls, 'Done.'), message: 'Go.' })
}

/** Imports a synthetic Claude Code session of this size. */
export async function longSession(server: Turnscope, bytes: number): Promise<string> {
  const file = join(temporaryFolder(), 'session.jsonl')
  for (let step = 0, written = 0; written < bytes; step++) {
    const lines = sessionStep(0, step)
    appendFileSync(file, lines)
    written += Buffer.byteLength(lines)
  }
  const { status, stderr } = await runCli(['import', file, '--label', 'size=long'], { home: server.home })
  if (status !== 0) throw new Error(`The import failed: ${stderr}`)
  return (await server.api('runs?label=size%3Dlong')).runs[0].id
}

const VERBS = ['get', 'list', 'create', 'update', 'delete', 'search', 'archive', 'export']

export const toolsOf = (length: number) =>
  Array.from({ length }, (_, n) => {
    const noun = sentence(n >> 3, 80).match(/ ([a-z]{4,}) /)?.[1] ?? 'item'
    const argument = (k: number) => [`field_${k}`, { type: 'string', description: sentence(n * 8 + k, 60) }]
    return {
      name: `${VERBS[n % 8]}_${noun}_${n >> 3}`,
      description: sentence(n, 240),
      parameters: { type: 'object', properties: Object.fromEntries([1, 2, 3, 4].map(argument)) },
      effect: 'read-only',
      answer: { kind: 'canned', result: { ok: true } },
    }
  })

import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { recordingProxy, user } from './recording.test-support'

const folder = process.env.TURNSCOPE_CORPUS && join(process.env.TURNSCOPE_CORPUS, 'wire')

/** These ask one question twice, or go on from a reply that the model did not give. */
const TWO_CONVERSATIONS = /write-then-read|orphan-reasoning/

test.skipIf(!folder)(
  'recorded provider traffic gives one run a conversation, with the calls and usage that it holds',
  async () => {
    let reply
    const send = async () => ({ status: reply.status, headers: [], body: [Buffer.from(reply.body)] })
    let shared
    for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
      name.endsWith('.json'),
    )) {
      const { exchanges, expect: expected } = JSON.parse(readFileSync(join(folder, file), 'utf8'))
      const { post, recorder, problems, close, engine, mock } = await recordingProxy(undefined, { ...shared, send })
      shared = { engine, mock }
      for (reply of exchanges) await (await post(reply.path, reply.request ?? { messages: [user('Hello')] })).text()
      await close()
      const runs = await recorder.runs()
      expect.soft([runs.length, problems], file).toEqual([TWO_CONVERSATIONS.test(file) ? 2 : 1, []])
      const read = runs
        .flatMap(({ run }) => run.decisions)
        .map(({ ended: { usage, parts, type } }) => ({
          tokens: [usage?.inputTokens ?? null, usage?.outputTokens ?? null],
          calls: type === 'model-replied' ? parts.flatMap((part) => (part.type === 'call' ? part.name : [])) : 'failed',
        }))
      expect.soft(read, file).toEqual(
        expected.map(({ inputTokens, outputTokens, toolCalls, error }) => ({
          tokens: [inputTokens, outputTokens],
          calls: error ? 'failed' : toolCalls.map(({ name }) => name),
        })),
      )
    }
  },
)

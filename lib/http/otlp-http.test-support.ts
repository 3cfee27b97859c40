import { vi } from 'vitest'
import { summaryOf } from '../cost/summary'
import { receiveOtlp } from './otlp-http'
import { loadRun } from '../engine/runs/runs'
import { listRuns } from '../engine/runs/list-runs'
import { testEngine } from '../engine/runs/runs.test-support'

export const [ACCESS, INGEST] = ['the-access-token', 'the-ingest-token']

/** The OTLP endpoints on an engine of its own. An object is posted as JSON, and bytes as protobuf. */
export async function testReceiver(folder?) {
  vi.stubEnv('TURNSCOPE_TOKEN', ACCESS)
  vi.stubEnv('TURNSCOPE_INGEST_TOKEN', INGEST)
  const opened = await testEngine(folder)
  const { engine } = opened
  function post(body, headers = {}, signal = 'traces') {
    const isBytes = body instanceof Uint8Array
    const request = new Request(`http://127.0.0.1/v1/${signal}`, {
      method: 'POST',
      body: isBytes || typeof body === 'string' ? body : JSON.stringify(body),
      headers: {
        host: '127.0.0.1:4747',
        authorization: `Bearer ${INGEST}`,
        'content-type': isBytes ? 'application/x-protobuf' : 'application/json',
        ...headers,
      },
    })
    return receiveOtlp(signal, request, async () => engine)
  }
  async function runs() {
    const load = async ({ id }) => {
      const run = await loadRun(engine, id)
      return { id, run, summary: summaryOf(id, run) }
    }
    return Promise.all((await listRuns(engine)).runs.map(load))
  }
  return { ...opened, post, runs }
}

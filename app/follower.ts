// The entry of the thread that follows the coding agents' folders. Any message stops it.
import { parentPort, workerData } from 'node:worker_threads'
import { withEngine } from '@/lib/engine/engine'
import { CodingAgent } from '@/lib/engine/imports/files/coding-agent'
import { followAgents } from '@/lib/engine/imports/files/follow-agents'
import { senderContext } from '@/lib/http/shared-engine'

const stopping = new AbortController()
parentPort?.once('message', () => stopping.abort())

await withEngine((engine) =>
  followAgents(senderContext(engine), CodingAgent.array().parse(workerData), stopping.signal, (status) =>
    parentPort?.postMessage(status),
  ),
)

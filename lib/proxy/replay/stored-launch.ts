import { InputError } from '../../base/input-error'
import type { JsonObject } from '../../base/content'
import type { Engine } from '../../engine/engine'
import { launchLink } from '../../engine/recording/recording'
import { loadRun } from '../../engine/runs/runs'
import { numberOf, objectOf, objectsOf, parsed, stringOf } from '../../import/json'
import { unpackRequests } from '../../import/live/raw-requests'
import { declaredTools } from '../../import/live/request-of'
import type { Decision } from '../../trace/run'
import { wireOf } from '../model-request'
import { HUNG_UP } from '../recording/read-reply'
import type { Wire } from '../send'
import { FORMATS } from '../wires/formats'
import { catalogOf } from '../wires/setup'
import { UNANSWERED } from './recorded-reply'
import type { RecordedCall, RecordedReply, Recording } from './recording'
import { readRecording } from './recording-file'
import { sentOf } from './sent'

const MOST_RUNS = 100_000

/** A run keeps what a reply said and cost, but not its signatures. */
function replyOf({ ended }: Decision, wire: Wire, request: JsonObject): RecordedReply {
  if (!ended) return UNANSWERED
  const { parts, raw } = ended
  const failure = ended.type === 'model-failed' ? ended.error.message : undefined
  const status = numberOf(raw.status) ?? 502
  if (failure !== undefined && status !== 200 && failure !== HUNG_UP)
    return { status, body: FORMATS[wire].errorOf(failure.replace(`${status} `, '')) }
  const said = (type: 'text' | 'reasoning') => parts.map((part) => (part.type === type ? part.text : '')).join('')
  const customs = new Set(catalogOf(request).flatMap(({ name, custom }) => (custom ? name : [])))
  const calls = parts
    .filter((part) => part.type === 'call')
    .map(({ id, name, rawArgs }) => {
      const custom = customs.has(name)
      return {
        id: id || undefined,
        name,
        custom,
        rawArgs: custom ? stringOf(objectOf(parsed(rawArgs)).input) : rawArgs,
      }
    })
  const answer = { id: stringOf(raw.id) || undefined, reasoning: said('reasoning'), text: said('text'), calls }
  const body = FORMATS[wire].replyOf(answer, stringOf(raw.model))
  // Codex finds a tool by its namespace too.
  const groups = objectsOf(declaredTools(request)).filter(({ type }) => type === 'namespace')
  for (const item of objectsOf(body.output)) {
    const group = groups.find(({ tools }) => objectsOf(tools).some(({ name }) => name === item.name))
    if (group?.name) item.namespace = group.name
  }
  if (raw.compacted) Object.assign(body, { object: 'response.compaction', output: raw.compacted })
  if (raw.usage) body[wire === 'gemini' ? 'usageMetadata' : 'usage'] = raw.usage
  return { status: 200, body, cut: failure === undefined ? undefined : failure === HUNG_UP ? 'abandoned' : 'broken' }
}

async function callsOf(engine: Engine, id: string) {
  const { decisions, events } = await loadRun(engine, id)
  const bySeq = new Map(decisions.map((decision) => [decision.started.seq, decision]))
  const calls: (RecordedCall & { at: number })[] = []
  for await (const stored of unpackRequests(engine.store.recordings.requestLines(id))) {
    const url = new URL(stored.url)
    const body = stored.body(events)
    const decision = bySeq.get(stored.seq)
    const wire = wireOf('anthropic', url.pathname)
    const sent = wire && sentOf({ wire, url, json: () => body })
    if (wire && sent && decision)
      calls.push({ wire, sent, reply: replyOf(decision, wire, body), at: decision.started.at ?? 0 })
  }
  return calls
}

/** The whole launch that a stored run was part of. A run of a standing proxy is replayed alone. */
export async function storedLaunch(engine: Engine, id: string): Promise<Recording> {
  const launch = (await loadRun(engine, id)).imported?.launch
  const file = launch && (await engine.store.recordings.replayFile(launch))
  if (file) return readRecording(file, `The recording of run ${id}`)
  const ids = new Set([id, ...(launch ? await engine.store.linked([launchLink(launch)], MOST_RUNS) : [])])
  const calls = []
  for (const each of ids) calls.push(...(await callsOf(engine, each)))
  if (calls.length === 0)
    throw new InputError(
      `Run ${id} holds no requests to compare a command with. Record the command here with: turnscope record -- COMMAND`,
    )
  return { varies: [], calls: calls.toSorted((a, b) => a.at - b.at), others: [] }
}

import type { ContextItem, Run } from '../../trace/run'
import { callId } from '../../trace/reply'
import { offersOf } from '../assembler/continuation'
import { openCalls } from '../build/open-calls'
import type { Message } from '../conversation'
import { stringOf } from '../json'
import { addThread, type LiveRun, newLiveRun, type Origin } from './live-run'

function messageOf(item: ContextItem): Message {
  if (item.kind === 'model') return { role: 'model', parts: item.parts }
  if (item.kind === 'observation') return { role: 'tool', id: '', name: item.name, content: item.content }
  return { role: item.kind === 'note' ? 'system' : 'user', content: item.content }
}

/** A stored run, ready for its main thread to go on. It must have no model call under way. */
export function resumeRun(id: string, origin: Origin, { events, main, calls }: Run): LiveRun {
  const run = newLiveRun(id, origin, [...events])
  const thread = addThread(run)
  const { draft } = thread
  const { system, catalog, model } = main.setup
  const turn = main.turns.at(-1)
  const items = main.items.map((item) => ({ ...item, entry: messageOf(item) }))
  const context = items.map(({ entry }) => entry)
  const state = turn?.stopped ? 'idle' : 'busy'
  Object.assign(draft, { items, state, wanted: { system, catalog, model }, recorded: { system, catalog, model } })

  const asking = main.items.findLast((item) => item.kind === 'model')
  const asked = (asking?.parts ?? []).flatMap((part, index) => {
    const call = calls.get(callId(asking?.seq ?? 0, index))
    return call && part.type === 'call' && !call.observed
      ? { id: call.id, part, copied: false, started: call.attempts.length > 0 }
      : []
  })
  openCalls(draft, asked)

  const setup = { system: system.text }
  const reply = context.at(-1)
  const replyId = stringOf(turn?.iterations.findLast((iteration) => iteration.reply)?.reply?.raw.id)
  const last =
    reply?.role === 'model'
      ? { setup, context: context.slice(0, -1), reply: { ...reply, id: replyId } }
      : { setup, context, continues: replyId, reply: { role: 'model' as const, parts: [], error: '' } }
  Object.assign(thread, { context: [...context], setup, last, offers: offersOf(last), isStopped: state === 'idle' })
  return run
}

import { useQuery, type UseQueryResult } from '@tanstack/react-query'
import { useEffect } from 'react'
import { messageOf } from '@/lib/base/input-error'
import { currentAccess } from './access-store'
import { ApiError, call } from './call'
import { hasOutbox, keepOutbox, takeOutboxes } from './outbox'
import { announce, queryClient } from './queries'
import { allEdits, apply, editAt, type PendingEdit, storedAt, useReplica } from './replica'

const QUIET_MS = 200
const RETRY_MS = 2000

let pulled = 0
let timer: ReturnType<typeof setTimeout> | undefined
let pushing = Promise.resolve()

const isSendable = ({ problem, body, sent }: PendingEdit) =>
  problem?.type !== 'conflict' && !(problem?.type === 'refused' && body === sent)

async function pull(): Promise<number> {
  const { documents } = await call('GET /api/documents', { query: { since: pulled } })
  apply({ stored: documents })
  return (pulled = Math.max(pulled, documents.at(-1)?.version ?? 0))
}

async function send(edit: PendingEdit): Promise<void> {
  const { kind, id, body } = edit
  const replaced = storedAt(edit)?.version ?? 0
  const { keys, secrets } = currentAccess()
  apply({ edits: [{ ...edit, sent: body }] })
  try {
    const { version } = await call('PUT /api/documents/{kind}/{id}', {
      params: { kind, id },
      body: { body, version: replaced, access: { keys, secrets } },
    })
    apply({ stored: [{ kind, id, version, body }] })
    announce('GET /api/documents')
  } catch (error) {
    const status = error instanceof ApiError ? error.status : 0
    if (status === 409) await pull().catch(() => {})
    // The edit has been merged with the newer version, or marked as a conflict.
    if ((storedAt(edit)?.version ?? 0) !== replaced) return
    const now = editAt(edit)
    const problem = { type: status === 400 ? 'refused' : 'failed', message: messageOf(error) } as const
    if (now) apply({ edits: [{ ...now, problem }] })
  }
}

/** Sends the edits, one at a time. It never rejects: an edit that was not stored stays, with its problem. */
export const push = (): Promise<void> =>
  (pushing = pushing.then(async () => {
    for (const waiting of allEdits()) {
      const edit = editAt(waiting)
      if (edit && isSendable(edit)) await send(edit)
    }
    if (hasOutbox()) keepOutbox()
  }))

function schedule(): void {
  const waiting = allEdits().filter(isSendable)
  if (timer !== undefined || waiting.length === 0) return
  const delay = waiting.every(({ problem }) => problem?.type === 'failed') ? RETRY_MS : QUIET_MS
  const again = () => {
    timer = undefined
    schedule()
  }
  timer = setTimeout(() => void push().then(again), delay)
}

/** Asks before leaving only if the browser has no room for what is left to send. */
const beforeLeaving = (event: Event) => void (keepOutbox() || event.preventDefault())

/** Keeps this tab's documents and the store's in step. They have loaded once there is data. */
export function useSync(enabled: boolean): UseQueryResult<number> {
  useEffect(() => {
    const listening = new AbortController()
    for (const name of ['beforeunload', 'pagehide']) addEventListener(name, beforeLeaving, listening)
    listening.signal.addEventListener('abort', useReplica.subscribe(schedule))
    return () => listening.abort()
  }, [])
  const queryKey = ['GET /api/documents']
  async function queryFn(): Promise<number> {
    const version = await pull()
    if (queryClient.getQueryData(queryKey) === undefined) takeOutboxes()
    return version
  }
  return useQuery({ queryKey, queryFn, enabled, refetchOnWindowFocus: true }, queryClient)
}

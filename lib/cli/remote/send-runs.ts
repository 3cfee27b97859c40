import { z } from 'zod'
import type { Engine } from '../../engine/engine'
import { RENEW_MS } from '../../engine/lease'
import { requestLinesOf } from '../../engine/recording/stored-run'
import { RunsReceipt, type RunUpdate } from '../../engine/remote/protocol'
import { headOf, unlessGone } from '../../engine/runs/runs'
import { openUpload, type Upload } from './ask-server'
import type { ServerSettings } from './settings'

const RUNS_PER_REQUEST = 200

/** The kind of the documents that name the runs which a run has taken in. The server may hold those too. */
export const REPLACED = 'replaced-runs'
export const replacedRuns = async ({ documents }: Engine['store']): Promise<Map<string, string[]>> =>
  new Map((await documents.ofKind(REPLACED)).map(({ id, body }) => [id, z.array(z.string()).parse(body)]))

/** How much of a run the server has. */
interface Sent {
  revision: string | null
  events: number
  requestLines: number
  running: boolean
  at: number
}

/** Sends what is new in a spool's runs. */
export class RunSender {
  /** The runs that have changed since they were sent. */
  readonly due = new Set<string>()
  /** Why the server did not take a run. */
  readonly refused = new Map<string, string>()
  private readonly sent = new Map<string, Sent>()

  constructor(
    private readonly server: ServerSettings,
    private readonly spool: Engine,
  ) {}

  /** Throws if the server fails, and then the rest is still due. */
  async send(signal: AbortSignal): Promise<void> {
    for (const [id, { running, at }] of this.sent) if (running && Date.now() - at > RENEW_MS) this.due.add(id)
    const waiting = [...this.due]
    const again = new Set<string>()
    while (waiting.length > 0) {
      const ids = waiting.splice(0, RUNS_PER_REQUEST)
      for (const id of ids) this.due.delete(id)
      const resend = await this.sendSome(ids, signal).catch((error: unknown) => {
        for (const id of ids) this.due.add(id)
        throw error
      })
      for (const id of resend) {
        this.due.add(id)
        if (!again.has(id)) waiting.push(id)
        again.add(id)
      }
    }
  }

  /** Gives the runs that the server has whole, and that have not changed since `time`. They are no longer followed. */
  takeSettled(time: number): string[] {
    const ids = [...this.sent].flatMap(([id, { running, at }]) => (running || at > time || this.due.has(id) ? [] : id))
    for (const id of ids) this.sent.delete(id)
    return ids
  }

  /** Resolves to those that the server wants whole. */
  private async sendSome(ids: string[], signal: AbortSignal): Promise<string[]> {
    const { store } = this.spool
    const replaced = await replacedRuns(store)
    const ofExperiments = new Set(await store.ids({ experiments: 'only' }))
    const sending = new Map<string, Sent>()
    let upload: Upload<RunUpdate, RunsReceipt> | undefined
    for (const id of ids) {
      const found = await this.newIn(id)
      if (!found) continue
      upload ??= openUpload(this.server, { route: 'POST /api/remote/runs', answer: RunsReceipt, signal })
      await upload.write({ ...found.update, replaces: replaced.get(id) ?? [], ofExperiment: ofExperiments.has(id) })
      sending.set(id, found.sent)
    }
    const { resend = [], refused = [] } = (await upload?.end()) ?? {}
    for (const [id, sent] of sending) {
      this.sent.set(id, sent)
      this.refused.delete(id)
    }
    for (const { id, why } of refused) this.refused.set(id, why)
    for (const id of [...resend, ...this.refused.keys()]) this.sent.delete(id)
    return resend
  }

  private async newIn(
    id: string,
  ): Promise<{ update: Omit<RunUpdate, 'replaces' | 'ofExperiment'>; sent: Sent } | undefined> {
    const { store } = this.spool
    const head = await headOf(this.spool, id).catch(unlessGone)
    if (!head) return void this.sent.delete(id)
    const { revision, eventCount } = head
    const running = head.leaseUntil !== null
    const last = this.sent.get(id)
    const known = last?.revision === revision ? last : { events: 0, requestLines: 0 }
    // A turn of our own loop is sent when it has stopped, since nobody could answer it there.
    if (revision === null && (running || (await store.listing(id))?.status === 'paused')) return undefined
    const events = await store.events(id, known.events, eventCount - known.events)
    const lines = events.length > 0 ? await requestLinesOf(store, id) : []
    const draft = await store.recordings.draft(id)
    if ((await store.head(id))?.revision !== revision) return this.newIn(id)
    const requestLines = lines.slice(known.requestLines)
    return {
      update: { id, from: known.events, events, requestLines, running, draft },
      sent: {
        revision,
        events: eventCount,
        requestLines: known.requestLines + requestLines.length,
        running,
        at: Date.now(),
      },
    }
  }
}

import type { Engine } from '../../engine/engine'
import { experimentProgress } from '../../engine/experiments/experiments'
import { RENEW_MS } from '../../engine/lease'
import { ExperimentReceipt } from '../../engine/remote/protocol'
import { askServer } from './ask-server'
import type { ServerSettings } from './settings'

const ATTEMPTS_PER_REQUEST = 1000

/** Sends what is new in a spool's experiments. */
export class ExperimentSender {
  /** Those that have changed since they were sent. */
  readonly due = new Set<string>()
  /** Those that were started or revised since. */
  private readonly started = new Set<string>()
  private readonly sent = new Map<string, { attempts: number; running: boolean; at: number }>()

  constructor(
    private readonly server: ServerSettings,
    private readonly spool: Engine,
    private readonly sender: string,
  ) {}

  /** Makes it due with its spec. */
  restart(id: string): void {
    this.due.add(id)
    this.started.add(id)
  }

  /** Throws if the server fails, and then the rest is still due. */
  async send(signal: AbortSignal): Promise<void> {
    for (const [id, { running, at }] of this.sent) if (running && Date.now() - at > RENEW_MS) this.due.add(id)
    for (const id of Array.from(this.due)) {
      this.due.delete(id)
      const isStarted = this.started.delete(id)
      await this.sendOne(id, isStarted, signal).catch((error: unknown) => {
        // All of it is sent again: the server may come back from a backup, and takes no attempt twice.
        this.restart(id)
        this.sent.delete(id)
        throw error
      })
    }
  }

  private async sendOne(id: string, isStarted: boolean, signal: AbortSignal): Promise<void> {
    const { server, spool, sender } = this
    let from = this.sent.get(id)?.attempts ?? 0
    const { createdAt, limit, stop, trials } = await experimentProgress(spool, id, from)
    let spec = isStarted ? await spool.store.experiments.spec(id) : undefined
    do {
      const attempts = trials.splice(0, ATTEMPTS_PER_REQUEST)
      const head = { createdAt, limit, stop: trials.length > 0 ? null : stop }
      const asked = { route: `PUT /api/remote/experiments/${id}`, answer: ExperimentReceipt, signal }
      const { cancelled } = await askServer(server, asked, { sender, head, spec, from, attempts })
      if (cancelled && !this.started.has(id)) spool.experiments.get(id)?.controller.abort('cancelled')
      from += attempts.length
      spec = undefined
    } while (trials.length > 0)
    this.sent.set(id, { attempts: from, running: !stop, at: Date.now() })
  }
}

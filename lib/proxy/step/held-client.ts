import { EventEmitter, once } from 'node:events'
import type { ModelRequest, Reply } from '../send'

/**
 * The client of an exchange that may be held. An SDK that times out during a hold sends the same request again, and that
 * retry takes the first one's place: the person decides once, and the provider is paid once.
 */
export class HeldClient extends EventEmitter<{ change: [] }> {
  private readonly ending = new AbortController()
  /** Aborted when the client has left for good: at once if it hangs up outside a hold. */
  readonly signal = this.ending.signal
  isHeld = false
  isAway = false
  private patience?: NodeJS.Timeout

  constructor(
    private readonly request: ModelRequest,
    private readonly retryMs: number,
  ) {
    super()
  }

  isRetry = ({ url, body }: ModelRequest): boolean =>
    this.isAway && !this.signal.aborted && url.href === this.request.url.href && body.equals(this.request.body)

  /** Gives the reply to this attempt, unless it hangs up first. */
  attach({ signal }: ModelRequest, reply: Promise<Reply>): Promise<Reply> {
    clearTimeout(this.patience)
    this.isAway = false
    this.emit('change')
    return new Promise((resolve, reject) => {
      const leave = () => {
        reject(new Error('The client hung up.'))
        if (!this.isHeld) return this.ending.abort()
        this.isAway = true
        this.patience = setTimeout(() => this.ending.abort(), this.retryMs).unref()
        this.emit('change')
      }
      if (signal.aborted) leave()
      else signal.addEventListener('abort', leave, { once: true })
      reply.then(resolve, reject)
    })
  }

  async whenPresent(): Promise<void> {
    while (this.isAway) await once(this, 'change', { signal: this.signal })
  }
}

import { InputError } from '../../base/input-error'
import { keysOf } from '../../proxy/recording/credentials'
import type { Recorder } from '../../proxy/recording/recorder'
import type { Layer } from '../../proxy/send'
import { openSession } from '../../proxy/step/session'
import { stepLayer } from '../../proxy/step/step-layer'
import { openEditLog } from '../../proxy/wires/edit-log'
import { removeSecrets } from '../../redaction/secrets'
import { STOP_SIGNALS } from '../terminal/wait-with-signals'
import type { RecordingContext } from './proxy-setup'
import { openApp } from '../server/open-app'
import { openBrowser } from '../server/open-browser'
import { note, warn } from '../terminal/printed'

export interface StepFlags {
  step?: boolean
  break?: string[]
  breakOnError?: boolean
  open?: boolean
}

export interface Stepping {
  /** It goes first, so that the person sees and edits what the agent itself sent. */
  layer: Layer
  /** Tells the browser that the agent has ended. */
  end(): Promise<void>
  /** Stops an app that was started for this. With `linger`, a person at a terminal keeps it until Ctrl+C. */
  close(options?: { linger: boolean }): Promise<void>
}

/** Undefined unless the flags ask for a hold. The browser is brought to the first one. */
export async function openStepping(
  flags: StepFlags,
  title: string,
  context: RecordingContext | undefined,
  recorder: Recorder | undefined,
): Promise<Stepping | undefined> {
  const { step = false, break: tools = [], breakOnError: onError = false } = flags
  if (!step && !onError && tools.length === 0) return undefined
  if (!context || !recorder)
    throw new InputError('Exchanges are held in the data folder, so --step and breakpoints need recording to be on.')
  if (context.server)
    throw new InputError('--step and breakpoints use the app on this machine. Unset TURNSCOPE_SERVER for them.')

  const { store, redactor } = context
  const app = await openApp()
  const { origin, hash } = new URL(app.link)
  let isOpened = flags.open === false
  const session = await openSession({
    store: store.steps,
    title,
    breakpoints: { step, tools, onError },
    onHold() {
      if (!isOpened) void openBrowser(page + hash)
      isOpened = true
    },
    onProblem: warn,
  })
  const page = `${origin}/?agent=${session.id}`
  note(`Step through it at ${page}${process.stderr.isTTY ? hash : ''}`)

  const log = openEditLog({ scope: `step ${recorder.launch ?? ''}`, store: store.edits, onProblem: warn })
  let ending: Promise<void> | undefined
  const end = () => (ending ??= log.flush().then(async () => session.end((await recorder.flush()).at(-1))))
  return {
    layer: stepLayer({
      session,
      log,
      runOf: (request) => recorder.runOf(request),
      redact: (value, request) =>
        removeSecrets(value, { keys: [...keysOf(request), ...redactor.keys()], shapes: true }).value,
    }),
    end,
    async close({ linger } = { linger: false }) {
      await end()
      if (app.stop && linger && process.stdin.isTTY && process.stderr.isTTY) {
        note('The app is still open, for you to look at the run. Ctrl+C stops it.')
        await new Promise((resolve) => STOP_SIGNALS.forEach((name) => process.once(name, resolve)))
      }
      await app.stop?.()
    },
  }
}

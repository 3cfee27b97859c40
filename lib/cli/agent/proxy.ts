import { DataFolderError, InputError } from '../../base/input-error'
import { proxyToken } from '../../engine/home'
import { openRecorder } from '../../proxy/recording/recorder'
import { startProxy } from '../../proxy/start-proxy'
import { upstreamsOf, variablesOf } from '../../proxy/vendors'
import { STOP_SIGNALS } from '../terminal/wait-with-signals'
import { openForRecording, type ProxyFlags, whereToSeeRuns } from './proxy-setup'
import { variantLayerOf } from './proxy-variant'
import { openStepping, type StepFlags, type Stepping } from './stepping'
import { note, warn } from '../terminal/printed'
import { variantFrom } from '../variant-flags'

interface StandingFlags extends ProxyFlags, StepFlags {
  port?: number
  host?: string
  record: boolean
}

const DEFAULT_PORT = 4748

function lastingSecret(): string | undefined {
  try {
    return proxyToken()
  } catch (error) {
    if (!(error instanceof DataFolderError) || process.env.TURNSCOPE_PROXY_TOKEN) throw error
    warn(`the addresses will change at the next start. ${error.message}`)
    return undefined
  }
}

/** Resolves at the first signal. Later ones are passed over, since Ctrl+C arrives twice under npm. */
const stopSignal = () => new Promise((resolve) => STOP_SIGNALS.forEach((signal) => process.on(signal, resolve)))

/** Serves until it is stopped. */
export async function proxy({ port = DEFAULT_PORT, host, ...flags }: StandingFlags): Promise<void> {
  const upstreams = upstreamsOf(process.env)
  const secret = lastingSecret()
  if (secret && Object.values(upstreams).some((url) => url.includes(`/${encodeURIComponent(secret)}/`)))
    throw new InputError(
      'A base URL variable already points at this proxy, which would forward to itself. Unset it here, and set it for the agent alone.',
    )
  const variant = await variantFrom(flags, 'proxy')
  const context = flags.record
    ? await openForRecording()
    : variant && (await openForRecording({ loss: "a restart will lose the variant's fetch rounds", isRemote: false }))
  const recorder =
    flags.record && context
      ? openRecorder(context, { isStanding: true, labels: flags.label, onProblem: warn })
      : undefined
  let stepping: Stepping | undefined
  try {
    const stopped = stopSignal()
    stepping = await openStepping(flags, 'turnscope proxy', context, recorder)
    const applied = await variantLayerOf(variant, context, !flags.record)
    const { urls, loopback, close } = await startProxy({
      upstreams,
      secret,
      host,
      port,
      meters: recorder && [recorder.meter],
      layers: [stepping?.layer, applied?.layer, recorder?.layer].flatMap((layer) => layer ?? []),
    })
    const lines = Object.entries(variablesOf(urls)).map(([name, url]) => `${name}=${url}`)
    console.log(flags.json ? JSON.stringify(urls) : lines.join('\n'))
    if (!loopback)
      note(
        'Warning: other machines can reach the proxy, over unencrypted HTTP. Whoever can read the traffic sees the keys in it.',
      )
    note(`The proxy is running${recorder ? '' : ', and records nothing'}. Give these to your agent; Ctrl+C stops it.`)
    if (recorder) note(await whereToSeeRuns(context, '/runs'))
    await stopped
    await close()
    await applied?.flush()
  } finally {
    await recorder?.close()
    await stepping?.close()
    await context?.close()
  }
}

import type { Recorder } from './recording/recorder'
import { type CommandOptions, type Ended, runCommand } from './run-command'
import { type ProxyOptions, type RunningProxy, startProxy } from './start-proxy'
import { upstreamsOf, variablesOf } from './vendors'

export interface LaunchOptions extends CommandOptions, Pick<ProxyOptions, 'layers' | 'send' | 'sendOther'> {
  /** It comes after the layers, so it sees what the model is really sent. The launch closes it. */
  recorder?: Pick<Recorder, 'layer' | 'close'>
}

export interface Launched extends Ended, Pick<RunningProxy, 'counts'> {
  runIds: string[]
}

/** Runs a command behind a proxy of its own, which forwards to what the command's variables held. */
export async function launch(options: LaunchOptions): Promise<Launched> {
  const { env = process.env, layers = [], recorder, send, sendOther } = options
  const all = recorder ? [...layers, recorder.layer] : layers
  const proxy = await startProxy({ upstreams: upstreamsOf(env), layers: all, send, sendOther })
  const ended = await runCommand({ ...options, env: { ...env, ...variablesOf(proxy.urls) } }).finally(() =>
    proxy.close(),
  )
  return { ...ended, counts: proxy.counts, runIds: (await recorder?.close()) ?? [] }
}

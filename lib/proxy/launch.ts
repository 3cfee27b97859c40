import { refuseHiddenUpstreams } from './env-files'
import { forward } from './forward'
import type { Client, HeaderSecret } from './recipes/recipe'
import { behindProxy } from './recipes/recipes'
import type { Recorder } from './recording/recorder'
import { type CommandOptions, type Ended, runCommand } from './run-command'
import type { Layer, Send } from './send'
import { type ProxyOptions, type RunningProxy, startProxy } from './start-proxy'
import { type BaseUrls, upstreamsOf } from './vendors'

export interface LaunchOptions extends CommandOptions, Pick<ProxyOptions, 'layers' | 'meters' | 'send' | 'sendOther'> {
  /** It comes after the layers, so it sees what the model is really sent. The launch closes it. */
  recorder?: Pick<Recorder, 'layer' | 'meter' | 'close'>
}

export interface Launched extends Ended, Pick<RunningProxy, 'counts'> {
  runIds: string[]
}

/** Runs a command behind a proxy of its own, which forwards to where the command would have gone without it. */
export async function launch(options: LaunchOptions): Promise<Launched> {
  const { env = process.env, layers = [], recorder, cwd } = options
  const keyless = options.send !== undefined
  const guard = keyless ? undefined : await refuseHiddenUpstreams(env, cwd)
  const send = guard ? guard(forward) : options.send
  const sendOther = guard ? guard(options.sendOther ?? forward) : options.sendOther
  const all = recorder ? [...layers, recorder.layer] : layers
  const meters = [options.meters ?? [], recorder?.meter ?? []].flat()
  const upstreams = upstreamsOf(env)
  // Each upstream that a client's settings name has an address of its own, and all share one chain of layers.
  const proxies: RunningProxy[] = []
  let chain: Send | undefined
  const shared: Layer = (last) => (chain ??= all.reduceRight((next, layer) => layer(next), last))
  async function open(to: BaseUrls, secret?: HeaderSecret): Promise<BaseUrls> {
    const proxy = await startProxy({ ...secret, upstreams: to, layers: [shared], send, sendOther, meters })
    proxies.push(proxy)
    return proxy.urls
  }
  async function run() {
    const urls = await open(upstreams)
    const through: Client['through'] = async (vendor, baseUrl = upstreams[vendor], secret) =>
      (await open({ ...upstreams, [vendor]: baseUrl }, secret))[vendor]
    return runCommand({ ...options, ...(await behindProxy(options, { urls, through, keyless })) })
  }
  const ended = await run().finally(() => Promise.all(proxies.map((proxy) => proxy.close())))
  const count = (kind: keyof Launched['counts']) => proxies.reduce((total, proxy) => total + proxy.counts[kind], 0)
  const counts = { model: count('model'), other: count('other') }
  return { ...ended, counts, runIds: (await recorder?.close()) ?? [] }
}

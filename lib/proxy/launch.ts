import { behindProxy } from './recipes/recipes'
import type { Recorder } from './recording/recorder'
import { type CommandOptions, type Ended, runCommand } from './run-command'
import type { Layer, Send } from './send'
import { type ProxyOptions, type RunningProxy, startProxy } from './start-proxy'
import { type BaseUrls, upstreamsOf, type Vendor } from './vendors'

export interface LaunchOptions extends CommandOptions, Pick<ProxyOptions, 'layers' | 'send' | 'sendOther'> {
  /** It comes after the layers, so it sees what the model is really sent. The launch closes it. */
  recorder?: Pick<Recorder, 'layer' | 'close'>
}

export interface Launched extends Ended, Pick<RunningProxy, 'counts'> {
  runIds: string[]
}

/** Runs a command behind a proxy of its own, which forwards to where the command would have gone without it. */
export async function launch(options: LaunchOptions): Promise<Launched> {
  const { env = process.env, layers = [], recorder, send, sendOther } = options
  const all = recorder ? [...layers, recorder.layer] : layers
  const upstreams = upstreamsOf(env)
  // Each upstream that a client's settings name has an address of its own, and all share one chain of layers.
  const proxies: RunningProxy[] = []
  let chain: Send | undefined
  const shared: Layer = (last) => (chain ??= all.reduceRight((next, layer) => layer(next), last))
  async function open(to: BaseUrls): Promise<BaseUrls> {
    const proxy = await startProxy({ upstreams: to, layers: [shared], send, sendOther })
    proxies.push(proxy)
    return proxy.urls
  }
  async function run() {
    const urls = await open(upstreams)
    const through = async (vendor: Vendor, baseUrl: string) => (await open({ ...upstreams, [vendor]: baseUrl }))[vendor]
    return runCommand({ ...options, ...(await behindProxy(options, { urls, through, keyless: send !== undefined })) })
  }
  const ended = await run().finally(() => Promise.all(proxies.map((proxy) => proxy.close())))
  const count = (kind: keyof Launched['counts']) => proxies.reduce((total, { counts }) => total + counts[kind], 0)
  return { ...ended, counts: { model: count('model'), other: count('other') }, runIds: (await recorder?.close()) ?? [] }
}

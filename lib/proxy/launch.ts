import { plural } from '../base/format'
import { refuseHiddenUpstreams } from './env-files'
import { forward } from './forward'
import type { Client, HeaderSecret } from './recipes/recipe'
import { behindProxy } from './recipes/recipes'
import type { Recorder } from './recording/recorder'
import { type CommandOptions, type Ended, runCommand } from './run-command'
import type { Layer, Send } from './send'
import { type ProxyOptions, type RunningProxy, startProxy } from './start-proxy'
import { type BaseUrls, upstreamsOf } from './vendors'

export interface LaunchOptions extends CommandOptions, Pick<ProxyOptions, 'layers' | 'send' | 'sendOther'> {
  /** It comes after the layers, so it sees what the model is really sent. The launch closes it. */
  recorder?: Pick<Recorder, 'layer' | 'close'>
}

export interface Launched extends Ended, Pick<RunningProxy, 'counts'> {
  runIds: string[]
  /** The route of each request that may have been charged for, and is in no run. */
  unbilled: string[]
}

/** Runs a command behind a proxy of its own, which forwards to where the command would have gone without it. */
export async function launch(options: LaunchOptions): Promise<Launched> {
  const { env = process.env, layers = [], recorder, cwd } = options
  const keyless = options.send !== undefined
  const guard = keyless ? undefined : await refuseHiddenUpstreams(env, cwd)
  const send = guard ? guard(forward) : options.send
  const sendOther = guard ? guard(options.sendOther ?? forward) : options.sendOther
  const all = recorder ? [...layers, recorder.layer] : layers
  const upstreams = upstreamsOf(env)
  // Each upstream that a client's settings name has an address of its own, and all share one chain of layers.
  const proxies: RunningProxy[] = []
  const unbilled: string[] = []
  const onUnbilled = (route: string) => void unbilled.push(route)
  let chain: Send | undefined
  const shared: Layer = (last) => (chain ??= all.reduceRight((next, layer) => layer(next), last))
  async function open(to: BaseUrls, secret?: HeaderSecret): Promise<BaseUrls> {
    const proxy = await startProxy({ ...secret, upstreams: to, layers: [shared], send, sendOther, onUnbilled })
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
  return { ...ended, counts, unbilled, runIds: (await recorder?.close()) ?? [] }
}

export const describeUnbilled = (routes: string[]): string =>
  `The bill leaves out ${plural(routes.length, 'request')} that the provider may charge for: ${[...new Set(routes)].join(', ')}.`

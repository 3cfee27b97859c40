import { ProtocolError, ProtocolErrorCode, type ServerCapabilities, UriTemplate } from '@modelcontextprotocol/server'
import { groupBy } from '../../base/sum'
import { forward, type Route } from './route'
import { Fields, fromEach, listAll, type Upstream } from './upstream'

const LISTS = {
  'prompts/list': { feature: 'prompts', key: 'prompts', id: 'name' },
  'resources/list': { feature: 'resources', key: 'resources', id: 'uri' },
  'resources/templates/list': { feature: 'resources', key: 'resourceTemplates', id: 'uriTemplate' },
} as const
type List = keyof typeof LISTS

const unknown = (thing: string, name: unknown) =>
  new ProtocolError(ProtocolErrorCode.InvalidParams, `No server has the ${thing} ${String(name)}.`)

function fits(template: string, uri: string): boolean {
  try {
    return template === uri || new UriTemplate(template).match(uri) !== null
  } catch {
    return false
  }
}

/** Prompts, resources, completion and logging. A feature that only one server has goes straight to it, pages and all. */
export function otherRoutes(upstreams: readonly Upstream[], report: (error: unknown) => void) {
  const having = (feature: keyof ServerCapabilities) => upstreams.filter(({ capabilities }) => capabilities[feature])
  const lone = (feature: keyof ServerCapabilities) => (having(feature).length === 1 ? having(feature)[0] : undefined)

  /** As with tools, a prompt gets its server's name in front where two collide. An address cannot, so the first wins. */
  async function merged(method: List) {
    const { feature, key, id } = LISTS[method]
    const all = await fromEach(
      having(feature),
      async (upstream) => (await listAll(upstream, method, key, id)).map(([own, entry]) => ({ upstream, own, entry })),
      report,
    )
    const namesakes = groupBy(all, ({ own }) => own)
    const named = all.map((each) => {
      const name =
        feature === 'prompts' && namesakes.get(each.own)?.length !== 1 ? `${each.upstream.name}_${each.own}` : each.own
      return { ...each, name, entry: { ...each.entry, [id]: name } }
    })
    return Array.from(groupBy(named, ({ name }) => name).values(), ([first]) => first)
  }

  async function promptOwner(name: unknown) {
    const upstream = lone('prompts')
    const found = upstream ? { upstream, own: name } : (await merged('prompts/list')).find((each) => each.name === name)
    if (!found) throw unknown('prompt', name)
    return found
  }

  /** Asks the server that lists the address. One that no list has, such as a link in a result, is tried on each. */
  async function atResource(given: unknown, ask: (upstream: Upstream) => Promise<Fields>): Promise<Fields> {
    const uri = String(given)
    const listed = (method: List) => merged(method).catch(() => [])
    const owner =
      lone('resources') ??
      (await listed('resources/list')).find(({ own }) => own === uri)?.upstream ??
      (await listed('resources/templates/list')).find(({ own }) => fits(own, uri))?.upstream
    if (owner) return ask(owner)
    for (const upstream of having('resources')) {
      const answer = await ask(upstream).catch(() => undefined)
      if (answer) return answer
    }
    throw unknown('resource', uri)
  }

  const list =
    (method: List): Route =>
    async (params, context) => {
      const upstream = lone(LISTS[method].feature)
      if (upstream) return forward(upstream, params, context)
      return { [LISTS[method].key]: (await merged(method)).map(({ entry }) => entry) }
    }
  const resource: Route = (params, context) => atResource(params.uri, (upstream) => forward(upstream, params, context))

  const routes: Partial<Record<keyof ServerCapabilities, Record<string, Route>>> = {
    prompts: {
      'prompts/list': list('prompts/list'),
      async 'prompts/get'(params, context) {
        const { upstream, own } = await promptOwner(params.name)
        return forward(upstream, { ...params, name: own }, context)
      },
    },
    resources: {
      'resources/list': list('resources/list'),
      'resources/templates/list': list('resources/templates/list'),
      'resources/read': resource,
      'resources/subscribe': resource,
      'resources/unsubscribe': resource,
    },
    completions: {
      async 'completion/complete'(params, context) {
        const ref = Fields.parse(params.ref)
        const complete = async (upstream: Upstream, own = ref) =>
          upstream.capabilities.completions
            ? forward(upstream, { ...params, ref: own }, context)
            : { completion: { values: [] } }
        if (ref.type !== 'ref/prompt') return atResource(ref.uri, complete)
        const { upstream, own } = await promptOwner(ref.name)
        return complete(upstream, { ...ref, name: own })
      },
    },
    logging: {
      async 'logging/setLevel'(params, context) {
        await fromEach(having('logging'), async (upstream) => [await forward(upstream, params, context)], report)
        return {}
      },
    },
  }
  const subscribe = (uri: string) => atResource(uri, (upstream) => upstream.request('resources/subscribe', { uri }))
  return { routes, subscribe }
}

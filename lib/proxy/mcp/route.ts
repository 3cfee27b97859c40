import type { RequestOptions } from '@modelcontextprotocol/client'
import { LOG_LEVEL_META_KEY, type ServerContext } from '@modelcontextprotocol/server'
import { Fields, type Upstream } from './upstream'

/** Answers one of the client's methods. */
export type Route = (params: Fields, context: ServerContext) => Promise<Fields>

/** Passes a request on, with its cancellation, its progress and the client's answers to the server's questions. */
export function forward(
  upstream: Upstream,
  params: Fields,
  { mcpReq }: ServerContext,
  options?: Parameters<Upstream['request']>[2],
): Promise<Fields> {
  const { method, signal, inputResponses, envelope, _meta } = mcpReq
  const progressToken = _meta?.progressToken
  const onprogress: RequestOptions['onprogress'] = (progress) =>
    void mcpReq.notify({ method: 'notifications/progress', params: { ...progress, progressToken } }).catch(() => {})
  const level = Fields.parse(envelope ?? {})[LOG_LEVEL_META_KEY]
  return upstream.request(
    method,
    {
      ...params,
      ...(level !== undefined && { _meta: { ..._meta, [LOG_LEVEL_META_KEY]: level } }),
      ...(upstream.isModern && { inputResponses, requestState: mcpReq.requestState() }),
    },
    { ...options, signal, ...(progressToken !== undefined && { onprogress }) },
  )
}

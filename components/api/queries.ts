import { QueryClient, useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query'
import { useEffect } from 'react'
import type { RouteKey } from '@/lib/http/routes'
import { call, type Input, type JsonRoute, type Output } from './call'

/** The server is usually on this machine, so queries also run while the browser is offline, and are not retried. */
export const queryClient = new QueryClient({ defaultOptions: { queries: { networkMode: 'always', retry: false } } })

/** A route's answer, kept current. */
export const useApi = <Key extends JsonRoute>(
  key: Key,
  input: Input<Key>,
  options?: Omit<UseQueryOptions<Output<Key>>, 'queryKey' | 'queryFn'>,
): UseQueryResult<Output<Key>> =>
  useQuery({ queryKey: [key, input], queryFn: ({ signal }) => call(key, input, signal), ...options }, queryClient)

let otherTabs: BroadcastChannel | undefined

const refetch = (key: RouteKey): Promise<void> => queryClient.invalidateQueries({ queryKey: [key] })

/** A route's answer as of now. Whatever shows it is updated too. */
export async function freshAnswer<Key extends JsonRoute>(key: Key, input: Input<Key>): Promise<Output<Key>> {
  await queryClient.cancelQueries({ queryKey: [key, input] })
  return queryClient.fetchQuery({ queryKey: [key, input], queryFn: () => call(key, input) })
}

/** Tells this browser's other tabs that a route's answer has changed. */
// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a channel has no target origin
export const announce = (key: RouteKey): void => otherTabs?.postMessage(key)

/** Asks again when the tab comes to the front, and when another tab announces a change. */
export function useRefetching(): void {
  useEffect(() => {
    queryClient.mount()
    otherTabs = new BroadcastChannel('turnscope')
    otherTabs.addEventListener('message', ({ data }: MessageEvent<RouteKey>) => void refetch(data))
    return () => {
      otherTabs?.close()
      otherTabs = undefined
      queryClient.unmount()
    }
  }, [])
}

import {
  notifyManager,
  QueryClient,
  queryOptions,
  skipToken,
  useQuery,
  type UseQueryOptions,
} from '@tanstack/react-query'
import { useEffect } from 'react'
import type { RouteKey } from '@/lib/http/routes'
import { call, type Input, type JsonRoute, type Output } from './call'

// A button is disabled before the second click of a double click arrives.
notifyManager.setScheduler(queueMicrotask)

/**
 * The server is usually on this machine, so it is asked also while the browser is offline, a failure is not retried,
 * and an answer that nothing shows is not kept.
 */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: 'always',
      retry: false,
      gcTime: 0,
      refetchOnWindowFocus: false,
      // The library's own two ignore the order of an object's keys, which matters in a tool's schema.
      queryKeyHashFn: (key) => JSON.stringify(key),
      structuralSharing: false,
    },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
})

/** Debounces a query function: a query whose key changes meanwhile is aborted, and sends nothing. */
export const wait = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms))

export const queryOf = <Key extends JsonRoute>(key: Key, input: Input<Key>) =>
  queryOptions({ queryKey: [key, input], queryFn: () => call(key, input) })

interface Options<Data> extends Omit<UseQueryOptions<Data>, 'queryKey' | 'queryFn'> {
  /** What else the answer changes with. */
  dependsOn?: unknown[]
  debounceMs?: number
}

/** A route's answer, asked for again whenever the input changes. An input of null asks nothing. */
export function useApi<Key extends JsonRoute>(
  key: Key,
  input: Input<Key> | null,
  { dependsOn = [], debounceMs, ...options }: Options<Output<Key>> = {},
): { data?: Output<Key>; error?: string } {
  async function load(input: Input<Key>, signal: AbortSignal) {
    if (debounceMs) await wait(debounceMs)
    return call(key, input, signal)
  }
  const { data, error } = useQuery(
    {
      queryKey: [key, input, ...dependsOn],
      queryFn: input ? ({ signal }) => load(input, signal) : skipToken,
      ...options,
    },
    queryClient,
  )
  return { data, error: error?.message }
}

/** Asks again for whatever shows a route's answer, and drops any older answer that is on its way. */
export async function refetch(key: RouteKey): Promise<void> {
  await queryClient.cancelQueries({ queryKey: [key] })
  await queryClient.invalidateQueries({ queryKey: [key] })
}

/** A route's answer as of now. Whatever shows it is updated too. */
export async function freshAnswer<Key extends JsonRoute>(key: Key, input: Input<Key>): Promise<Output<Key>> {
  await queryClient.cancelQueries({ queryKey: [key, input] })
  return queryClient.fetchQuery(queryOf(key, input))
}

let otherTabs: BroadcastChannel | undefined

/** Tells this browser's other tabs that a route's answer has changed. */
export const announce = (key: RouteKey): void => otherTabs?.postMessage(key)

/** Asks again when the tab comes to the front, and when another tab announces a change. */
export function useRefetching(): void {
  useEffect(() => {
    queryClient.mount()
    otherTabs = new BroadcastChannel('turnscope')
    otherTabs.addEventListener(
      'message',
      ({ data }: MessageEvent<RouteKey>) => void queryClient.invalidateQueries({ queryKey: [data] }),
    )
    return () => {
      otherTabs?.close()
      otherTabs = undefined
      queryClient.unmount()
    }
  }, [])
}

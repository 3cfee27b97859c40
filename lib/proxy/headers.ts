import { labelsFrom, type RunLabels } from '../trace/labels/labels'

/** Headers as they travel: in order, with their letter case and their repeats. */
export type HeaderList = [name: string, value: string][]

/** These describe one connection and not the message (RFC 9110, 7.6.1). */
const HOP_BY_HOP = /^(?:connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|http2-settings)$/i

/** From Node's `rawHeaders`, in which names and values alternate. */
export function headerListOf(raw: string[]): HeaderList {
  const list: HeaderList = []
  for (let at = 0; at < raw.length; at += 2) list.push([raw[at] ?? '', raw[at + 1] ?? ''])
  return list
}

/** Give the name in lower case. */
export const headerOf = (headers: HeaderList, name: string): string | undefined =>
  headers.find(([given]) => given.length === name.length && given.toLowerCase() === name)?.[1]

export const withoutHeaders = (headers: HeaderList, names: RegExp): HeaderList =>
  headers.filter(([name]) => !names.test(name))

export const endToEnd = (headers: HeaderList): HeaderList => withoutHeaders(headers, HOP_BY_HOP)

/** Each `x-turnscope-label` header holds `KEY=VALUE`, or several with commas between. One that is no label is left out. */
export function labelsIn(headers: HeaderList): RunLabels {
  const pairs = headers
    .filter(([name]) => name.toLowerCase() === 'x-turnscope-label')
    // Node reads a header's bytes as Latin-1.
    .flatMap(([, value]) =>
      Array.from(
        Buffer.from(value, 'latin1')
          .toString()
          .matchAll(/([^\s,=]+)\s*=([^,]*)/g),
      ),
    )
  return labelsFrom(pairs.map(([, key = '', value]) => [key, value])) ?? {}
}

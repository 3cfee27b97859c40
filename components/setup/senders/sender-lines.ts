import type { Sender } from './senders'

export const PLACES = ['This machine', 'A container', 'PowerShell'] as const
export type SenderLocation = (typeof PLACES)[number]

export const isLoopbackHost = (hostname: string): boolean => /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname)

/** Exporters decode the value as a URL's, and encoding it keeps any token from meaning something to a shell. */
const headerOf = (token: string) =>
  `Authorization=Bearer%20${encodeURIComponent(token).replace(/[!'()*~]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)}`

export const variableLines = (variables: Record<string, string>, place: SenderLocation): string =>
  Object.entries(variables)
    .map(([name, value]) => {
      if (place === 'A container') return `${name}=${value}`
      return place === 'PowerShell' ? `$env:${name}='${value}'` : `export ${name}='${value}'`
    })
    .join('\n')

/** Sets the per-signal OTLP variables, so that metrics and unneeded logs keep their current endpoint. */
export function senderLines({ settings, logs }: Sender, place: SenderLocation, origin: string, token: string): string {
  const url = new URL(origin)
  if (place === 'A container' && isLoopbackHost(url.hostname)) url.hostname = 'host.docker.internal'
  const exporters = (logs ? ['traces', 'logs'] : ['traces']).flatMap((signal) =>
    Object.entries({ ENDPOINT: `${url.origin}/v1/${signal}`, PROTOCOL: 'http/protobuf', HEADERS: headerOf(token) }).map(
      ([name, value]) => [`OTEL_EXPORTER_OTLP_${signal.toUpperCase()}_${name}`, value] as const,
    ),
  )
  return variableLines({ ...Object.fromEntries(exporters), ...settings }, place)
}

export const PLACES = ['This machine', 'A container', 'PowerShell'] as const
export type Place = (typeof PLACES)[number]

/** Only the traces variables, so that logs and metrics go on to wherever they went. */
export function senderLines(place: Place, origin: string, token: string): string {
  const url = new URL('/v1/traces', origin)
  if (place === 'A container' && /^(localhost|127\.[\d.]+|\[::1\])$/.test(url.hostname))
    url.hostname = 'host.docker.internal'
  const settings = Object.entries({
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: url.href,
    OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: 'http/protobuf',
    // Exporters decode the value as a URL's, and encoding it keeps any token from meaning something to a shell.
    OTEL_EXPORTER_OTLP_TRACES_HEADERS: `Authorization=Bearer%20${encodeURIComponent(token).replace(/[!'()*~]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)}`,
    OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'SPAN_ONLY',
    OTEL_SEMCONV_STABILITY_OPT_IN: 'gen_ai_latest_experimental',
  })
  return settings
    .map(([name, value]) => {
      if (place === 'A container') return `${name}=${value}`
      return place === 'PowerShell' ? `$env:${name}='${value}'` : `export ${name}='${value}'`
    })
    .join('\n')
}

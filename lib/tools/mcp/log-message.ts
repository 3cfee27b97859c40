/** A server's log message on one line. Its data may be any JSON. */
export function logText({ logger, data }: { logger?: unknown; data?: unknown }): string {
  const text = typeof data === 'string' ? data : (JSON.stringify(data) ?? '')
  return typeof logger === 'string' && logger ? `${logger}: ${text}` : text
}

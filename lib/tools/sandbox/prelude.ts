/** The part of the sandbox that runs inside QuickJS. Strings cross the border as JSON, since a NUL would end them. */
export const PRELUDE = String.raw`async (source, isScript, args, write) => {
  const { stringify, parse } = JSON
  const plain = (_, value) =>
    typeof value === 'bigint' || (typeof value === 'number' && !isFinite(value)) || value instanceof Error ? String(value)
    : value instanceof Set ? [...value]
    : value instanceof Map ? Object.fromEntries(value)
    : value
  const show = (value) => (typeof value === 'object' && !(value instanceof Error) ? stringify(value, plain) : String(value))
  const log = (...values) => write(stringify(values.map(show).join(' ')))
  globalThis.console = { log, info: log, warn: log, error: log, debug: log, table: log }
  const given = (globalThis.args = parse(args))
  try {
    let value = await (isScript ? (0, eval)(source) : (0, eval)('(' + source + ')')())
    if (typeof value === 'function') value = await value(given)
    return value === undefined ? {} : { result: stringify(show(value)) }
  } catch (error) {
    // With no memory left for an error object, QuickJS throws null.
    if (error === null) throw error
    const line = /<input>:(\d+)/.exec(error?.stack)?.[1]
    return { error: stringify(show(error) + (line ? ' (line ' + line + ')' : '')) }
  }
}`

/** Of a trace after any gzip is undone. */
export const MAX_TRACE_BYTES = 300e6

export const TOO_LARGE = `it holds more than ${MAX_TRACE_BYTES / 1e6} MB. Split it into smaller files.`

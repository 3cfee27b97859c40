/** Of a trace after any gzip is undone: in all, and without its images. */
export const MAX_TRACE_BYTES = 4e9
export const MAX_TEXT_BYTES = 300e6

export const SIZE_LIMITS = `${MAX_TEXT_BYTES / 1e6} MB, or ${MAX_TRACE_BYTES / 1e9} GB with its images`

export const TOO_LARGE = `it holds more than ${SIZE_LIMITS}. Split it into smaller files.`

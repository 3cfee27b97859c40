/** An observation of this many tokens is fat. */
export const FAT = 2000

/** The size that findings and slimmer versions cut one to. */
export const SLICE = 500
export const SLICE_POLICY = `head:${SLICE}`

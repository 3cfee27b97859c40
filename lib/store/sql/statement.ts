/**
 * A list is for `IN ?` and `NOT IN ?`. SQLite's functions stop at a NUL, PostgreSQL refuses one, and UTF-8 cannot hold half
 * an emoji, so outside text is bound as JSON.
 */
export type Value = string | number | Uint8Array | null | readonly string[] | readonly number[]

/** SQL that both dialects understand, with a `?` for each value. */
export type Statement = [sql: string, ...values: Value[]]

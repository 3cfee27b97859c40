const READ_EVERY_MS = 5000
const NOW = 'SELECT CAST(extract(epoch FROM clock_timestamp()) * 1000 AS DOUBLE PRECISION) AS ms'

/** The server's time, which all its clients share whatever their own clocks say. Between readings it runs on by itself. */
export function serverClock() {
  let offset = performance.timeOrigin
  let readAt = -Infinity
  return {
    now: () => Math.round(performance.now() + offset),
    /** Reads the server's clock, if that is due. */
    async keep(send: (sql: string) => Promise<{ rows: { ms: number }[] }>): Promise<void> {
      const start = performance.now()
      if (start < readAt + READ_EVERY_MS) return
      const [row] = (await send(NOW)).rows
      readAt = performance.now()
      if (row) offset = row.ms - (start + readAt) / 2
    },
  }
}

import type { Write } from './connect'
import type { Database } from './database'
import type { HeldSpan, SpanStore, TraceHead } from './store'

const ADD_SPAN = `INSERT INTO spans VALUES (?, ?, ?, ?)
  ON CONFLICT (trace, id) DO UPDATE SET ended = excluded.ended, body = excluded.body
  WHERE excluded.ended >= spans.ended AND excluded.body <> spans.body`

const GROW_TRACE = `INSERT INTO traces VALUES (?, ?, 0, ?)
  ON CONFLICT (id) DO UPDATE SET received = traces.received + excluded.received, last_at = excluded.last_at`

export function removeTrace(write: Write, id: string): void {
  if (write('DELETE FROM traces WHERE id = ?', id)) write('DELETE FROM spans WHERE trace = ?', id)
}

export function spanStore(database: Database): SpanStore {
  const ids = (...query: Parameters<Database['all']>) => database.all<{ id: string }>(...query).map(({ id }) => id)
  return {
    addSpans: async (traces, now) =>
      database.write((write) => {
        for (const [trace, spans] of traces) {
          let added = 0
          for (const { id, end, body } of spans)
            if (write(ADD_SPAN, trace, JSON.stringify(id), end, body)) added += body.length
          write(GROW_TRACE, trace, added, now)
        }
      }),
    traceHead: async (id) => database.all<TraceHead>('SELECT received, built FROM traces WHERE id = ?', id)[0],
    spans: async (trace, after, limit) =>
      database
        .all<HeldSpan>(
          'SELECT id, ended AS "end", body FROM spans WHERE trace = ? AND id > ? ORDER BY id LIMIT ?',
          trace,
          after && JSON.stringify(after),
          limit,
        )
        .map((span) => ({ ...span, id: JSON.parse(span.id) })),
    markBuilt: async (id, received) =>
      database.write((write) => write('UPDATE traces SET built = ? WHERE id = ?', received, id) > 0),
    unbuiltTraces: async () => ids('SELECT id FROM traces WHERE built < received'),
    async expireTraces(time, limit) {
      const old = () => ids('SELECT id FROM traces WHERE last_at < ? AND built >= received LIMIT ?', time, limit)
      if (old().length === 0) return 0
      return database.write((write) => old().map((id) => removeTrace(write, id)).length)
    },
  }
}

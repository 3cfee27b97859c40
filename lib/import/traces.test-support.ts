import { summaryOf } from '../cost/summary'
import { RunEvent } from '../trace/events'
import { foldEvents } from '../trace/fold'
import { readTrace } from './read-trace'

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('')

export const bytesOf = (file) =>
  file instanceof Uint8Array ? file : Buffer.from(typeof file === 'string' ? file : JSON.stringify(file, null, 1))

/** A run as the store would give it back: through JSON and the schema. */
export function checked(imported) {
  const run = foldEvents(imported.events.map((event) => RunEvent.parse(JSON.parse(JSON.stringify(event)))))
  return { ...imported, run, summary: summaryOf(imported.id, run) }
}

export async function read(file, options?) {
  const trace = await readTrace(bytesOf(file), options)
  const runs = trace.runs.map(checked)
  return { ...trace, ...runs[0], runs }
}

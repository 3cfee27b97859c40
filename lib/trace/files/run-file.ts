import { z } from 'zod'
import { InputError, messageOf } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { FORMAT_VERSION, RunEvent } from '../events'
import { contentsOf, leftOutOf } from './export-contents'
import { foldEvents } from '../fold'
import type { Run } from '../run'
import { Annotations } from '../labels/labels-schema'

export const RUN_FILE_FORMAT = 'turnscope-run'

export const RunFile = z.object({
  format: z.literal(RUN_FILE_FORMAT),
  version: z.literal(FORMAT_VERSION, `expected ${FORMAT_VERSION}; a later version needs a newer Turnscope`),
  id: z.string().regex(/^\w{1,100}$/, 'expected letters, digits and underscores'),
  /** What the file holds and leaves out, for whoever opens it. */
  about: z.string().optional(),
  annotations: Annotations.optional(),
  events: z.array(RunEvent),
})

export const lineOf = (event: RunEvent): string => JSON.stringify(RunEvent.parse(event))

/** What stands before the events' lines, between them and after them. */
export function frameOf(id: string, events: readonly RunEvent[], annotations?: Annotations) {
  const about = contentsOf('run', leftOutOf(events))
  const head = JSON.stringify({ format: RUN_FILE_FORMAT, version: FORMAT_VERSION, id, about, annotations }).slice(0, -1)
  return { start: `${head},"events":[\n`, between: ',\n', end: '\n]}\n' }
}

/** One JSON value, with an event on each line so that it reads well in a diff. Keys are in the schema's order. */
export function writeRunFile(id: string, events: readonly RunEvent[], annotations?: Annotations): string {
  const { start, between, end } = frameOf(id, events, annotations)
  return start + events.map(lineOf).join(between) + end
}

/** Checks that a file's events make a run. */
export function foldFile(events: readonly RunEvent[], label: string): Run {
  try {
    const stray = events.findIndex((event, index) => event.seq !== index || event.clipped)
    if (stray !== -1) throw new Error(`Event ${stray} is missing, out of order or incomplete.`)
    return foldEvents(events)
  } catch (error) {
    throw new InputError(`${label} is damaged. ${messageOf(error)} Export the run again.`)
  }
}

export function readRunFile(text: string, label: string): { id: string; run: Run } {
  try {
    const { id, events, annotations } = parseWith(RunFile, JSON.parse(text), label)
    return { id, run: { ...foldFile(events, label), annotations } }
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError(`${label} is not a run file: it is not whole JSON. Make one with turnscope export.`)
  }
}

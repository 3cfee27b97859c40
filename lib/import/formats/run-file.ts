import { z } from 'zod'
import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import type { Json, JsonObject } from '../../base/content'
import { RunEvent } from '../../trace/events'
import { foldFile, RUN_FILE_FORMAT, RunFile } from '../../trace/files/run-file'
import { type ImportedRun, revisionOf } from '../build/build-run'
import { pause } from '../../base/pause'
import { UnreadableError } from '../unreadable-error'

/** Events are checked one by one, so that a long run does not hold up the process. */
const Envelope = RunFile.extend({ events: z.array(z.unknown()) })

async function runOf(record: Json): Promise<ImportedRun> {
  const { id, annotations, events: given } = parseWith(Envelope, record, 'this run file')
  const events: RunEvent[] = []
  for (const event of given) {
    await pause()
    events.push(parseWith(RunEvent, event, `its event ${events.length}`))
  }
  if (foldFile(events, 'this run file').main.turns.length === 0) throw new InputError('its run has no turn.')
  return { id, revision: await revisionOf(events), formerIds: [], annotations, events }
}

/** Our own file. Its events are given as they stand: secrets may be in them, and the run may not have stopped. */
export const runFile = {
  id: RUN_FILE_FORMAT,
  label: 'Turnscope run file',
  detect: ({ format }: JsonObject): boolean => format === RUN_FILE_FORMAT,
  async *runs(records: AsyncIterable<Json>): AsyncGenerator<ImportedRun> {
    for await (const record of records)
      if (!Array.isArray(record))
        yield await runOf(record).catch((error: unknown) => {
          throw error instanceof InputError ? new UnreadableError(error.message) : error
        })
  },
}

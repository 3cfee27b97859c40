import { preview } from '../../base/format'
import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { type ImportedRun, revisionOf } from '../../import/build/build-run'
import { KNOWN_FORMATS } from '../../import/read-trace'
import { sessionFilesOf } from '../../import/sessions/part'
import { foldFile, RUN_FILE_FORMAT } from '../../trace/files/run-file'
import type { RunLabels } from '../../trace/labels/labels'
import type { ImportReport } from '../answer-schemas'
import type { RequestContext } from '../engine'
import { storeTrace } from '../imports/import-trace'
import { ImportLine } from './protocol'
import { attributedTo } from './sent-by'
import { unpackTraces } from './unpack-traces'

function formatNamed(id: string) {
  const format = KNOWN_FORMATS.find((known) => known.id === id)
  if (!format) throw new InputError(`The server does not know the format "${preview(id)}". It needs a newer Turnscope.`)
  return format
}

/** A run file is stored beside any other run with its id. Any other trace can take the place only of a trace. */
async function checked({ caller }: RequestContext, run: ImportedRun, format: string): Promise<ImportedRun> {
  const { id, sharedId = id, formerIds, annotations, events } = run
  const { imported } = foldFile(events, 'The run')
  if (format === RUN_FILE_FORMAT) return { id, revision: await revisionOf(events), formerIds: [], annotations, events }
  const ids = [id, sharedId, ...formerIds, ...sessionFilesOf(events).map((file) => file.run)]
  if (!imported || !ids.every((each) => /^t_\w+$/.test(each)))
    throw new InputError(`Run ${id} is not an imported trace.`)
  return { ...run, events: attributedTo(caller, events) }
}

/** Stores a file that was read on another machine, just as one that is read here. */
export const receiveImport = (
  context: RequestContext,
  lines: AsyncIterable<unknown>,
  labels?: RunLabels,
): Promise<ImportReport> =>
  storeTrace(context, labels, async ({ onRun, onTraces, onImage }) => {
    for await (const value of lines) {
      const line = parseWith(ImportLine, value, 'A line of the import')
      if (line.type === 'image') {
        await onImage(line.digest, Buffer.from(line.base64, 'base64'))
        continue
      }
      const { id: format, label } = formatNamed(line.format)
      if (line.type === 'end') return { format, label, notes: line.notes }
      if (line.type === 'run') await onRun(await checked(context, line.run, format), format)
      else await onTraces(await unpackTraces(line.lines), format)
    }
    throw new InputError('The rest of the file was not sent.')
  })

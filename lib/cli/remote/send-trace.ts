import { plural } from '../../base/format'
import { InputError } from '../../base/input-error'
import { ImportReport } from '../../engine/answer-schemas'
import type { RequestContext } from '../../engine/engine'
import { type ImportOptions, readAgentMeta, type TraceSink } from '../../engine/imports/import-trace'
import type { ImportLine } from '../../engine/remote/protocol'
import { withoutKeys } from '../../export/run-file'
import { newDictionary, pack } from '../../import/assembler/pack'
import type { Bytes } from '../../import/file/text-chunks'
import { readTrace } from '../../import/read-trace'
import { describedAgentOf } from '../../import/sessions/agent-meta'
import { RUN_FILE_FORMAT } from '../../trace/files/run-file'
import { foldEvents } from '../../trace/fold'
import { askServer, openUpload, type Upload } from './ask-server'
import type { ServerSettings } from './settings'

function sinkTo(write: (line: ImportLine) => Promise<void>, { redactor }: RequestContext): TraceSink {
  return {
    onImage: (digest, bytes) => write({ type: 'image', digest, base64: Buffer.from(bytes).toString('base64') }),
    onRun(run, format) {
      // The readers of other formats have removed the secrets already.
      if (format !== RUN_FILE_FORMAT) return write({ type: 'run', format, run })
      const events = withoutKeys(foldEvents(run.events), redactor.keys())
      return write({
        type: 'run',
        format,
        run: { ...run, events, annotations: redactor.redact(run.annotations).value },
      })
    },
    onTraces(traces, format) {
      const dictionary = newDictionary()
      const lines = traces.flatMap(({ records }) => [...records.values()].flatMap((record) => pack(dictionary, record)))
      return write({ type: 'traces', format, lines })
    },
  }
}

/** As `importTrace`. The file is read here, so neither its secrets nor a file that is no trace leave this machine. */
export async function sendTrace(
  server: ServerSettings,
  context: RequestContext,
  bytes: Bytes,
  { labels, read = readTrace, ...options }: ImportOptions = {},
): Promise<ImportReport> {
  const { redactor } = context
  const agentId = describedAgentOf(options.name ?? '')
  if (agentId) {
    const meta = { agentType: '', toolUseId: redactor.redact(await readAgentMeta(bytes, options)).value }
    return askServer(server, { route: `POST /api/imports?name=agent-${agentId}.meta.json`, answer: ImportReport }, meta)
  }

  const query = new URLSearchParams(labels && { labels: JSON.stringify(redactor.redact(labels).value) })
  const asked = { route: `POST /api/remote/imports?${query}`, answer: ImportReport, signal: options.signal }
  let upload: Upload<ImportLine, ImportReport> | undefined
  let sent = 0
  const opened = () => (upload ??= openUpload(server, asked))
  function write(line: ImportLine): Promise<void> {
    if (line.type !== 'image') sent++
    return opened().write(line)
  }
  try {
    const { format, notes } = await read(bytes, { ...options, keys: redactor.keys(), ...sinkTo(write, context) })
    await write({ type: 'end', format, notes: redactor.redact(notes).value })
  } catch (error) {
    const answer = await upload?.end().catch((refusal: unknown) => refusal)
    if (error instanceof InputError && error !== answer && sent > 0)
      error.message += ` What came before that was sent: ${plural(sent, 'run')}.`
    throw error
  }
  return opened().end()
}

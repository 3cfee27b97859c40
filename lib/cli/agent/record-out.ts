import { access, constants, mkdir, readFile, stat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { plural } from '../../base/format'
import { InputError, messageOf } from '../../base/input-error'
import { environmentKeys } from '../../engine/access'
import type { RequestContext } from '../../engine/engine'
import { asList, objectOf, parsed, stringOf } from '../../import/json'
import { type Capture, startCapture } from '../../proxy/replay/capture'
import { isRecordingText } from '../../proxy/replay/recording-file'
import { foldersOf } from '../../proxy/replay/replay-launch'
import { readVaries } from '../../proxy/replay/varies'
import { writeRecording } from '../../proxy/replay/write-recording'
import { redactorOf } from '../../redaction/secrets'
import { fileError } from '../../base/file-error'
import { writeTextFile } from '../files/write-text-file'
import { note, warn } from '../terminal/printed'

export interface OutFlags {
  out?: string
  varies?: string[]
}

/** Fails before any model call is paid for. Gives what varies by the recording that is there, which a new one keeps. */
async function prepare(file: string): Promise<string[]> {
  let text = ''
  try {
    await mkdir(dirname(file), { recursive: true })
    const existing = await stat(file).catch(() => undefined)
    if (existing?.isDirectory()) throw new Error('it is a folder.')
    await access(existing ? file : dirname(file), constants.W_OK)
    if (existing?.isFile()) text = new TextDecoder().decode(await readFile(file))
    if (text.trim() && !isRecordingText(text))
      throw new Error('it holds something other than a recording. Name another file.')
  } catch (error) {
    throw fileError('write', file, error)
  }
  return asList(objectOf(parsed(text)).varies).map(stringOf)
}

export interface ReplayCapture extends Pick<Capture, 'layer' | 'sendOther'> {
  /** Writes the file of `--out`, and keeps it with the runs if the launch was changed. */
  save(stored: { context?: RequestContext; launch?: string; runIds: string[] }): Promise<void>
}

/**
 * Takes down what a replay needs, or gives undefined if nothing is. A run holds what the model was sent, so where a
 * variant or a person may make that differ from what the command sent, `isChanged`, the run alone is not enough.
 */
export async function captureForReplay(
  { out, varies: given = [] }: OutFlags,
  isChanged: boolean,
): Promise<ReplayCapture | undefined> {
  if (out === undefined && given.length > 0) throw new InputError('--varies is kept in the file of --out, so name one.')
  if (out === undefined && !isChanged) return undefined
  const varies = [
    ...new Set([...given.flatMap(readVaries), ...(out === undefined ? [] : await prepare(out))]),
  ].toSorted()
  const { layer, sendOther, keys, taken } = startCapture()
  return {
    layer,
    sendOther,
    async save({ context, launch, runIds }) {
      const { unread, calls, others } = taken()
      if (calls.length === 0)
        return out === undefined ? undefined : warn(`${out} was not written, as there is no call to replay.`)
      const secrets = [...keys(), ...environmentKeys()]
      const text = writeRecording(
        { varies, folders: foldersOf({}), calls, others },
        redactorOf(() => secrets),
      )
      if (isChanged && launch && runIds.length > 0)
        await context?.store.recordings
          .putReplayFile(launch, runIds, text)
          .catch((error: unknown) => warn(`this launch cannot be replayed by its id. ${messageOf(error)}`))
      if (out === undefined) return
      await writeTextFile(out, text)
      if (unread > 0) warn(`${out} lacks ${plural(unread, 'call')} that could not be read, so its replay will fail.`)
      note(`Wrote ${plural(calls.length, 'call')} to ${out}. To replay: turnscope replay ${out} -- COMMAND`)
    },
  }
}

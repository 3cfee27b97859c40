import { InputError } from '../base/input-error'
import { removeSecrets } from '../redaction/secrets'

/** Its message goes on from "Cannot read FILE: ". */
export class UnreadableError extends InputError {}

/** The file is something else than a trace, as many in a folder are. */
export class NoTraceError extends UnreadableError {}

/** What to do with a file that only resembles a format. */
export const CONVERT = 'Convert it to OpenAI Chat messages, or import a log of the agent’s requests.'

/** Puts the name of what was being read in front of any such error, and takes secrets out of what it quotes. */
export async function reading<T>(name: string, work: () => Promise<T>, keys: readonly string[] = []): Promise<T> {
  try {
    return await work()
  } catch (error) {
    if (error instanceof UnreadableError)
      error.message = `Cannot read ${name}: ${removeSecrets(error.message, { keys, shapes: true }).value}`
    throw error
  }
}

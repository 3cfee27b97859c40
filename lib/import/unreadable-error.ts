import { InputError } from '../text/input-error'

/** Its message goes on from "Cannot read FILE: ". */
export class UnreadableError extends InputError {}

/** Puts the name of what was being read in front of any such error. */
export async function reading<T>(name: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    throw error instanceof UnreadableError ? new InputError(`Cannot read ${name}: ${error.message}`) : error
  }
}

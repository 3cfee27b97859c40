import { DataFolderError } from '../base/input-error'
import { openEngine, requestContext, type RequestContext } from '../engine/engine'
import type { RunLabels } from '../trace/labels'
import { note } from './terminal/printed'

/** The flags that `record` and `proxy` share. */
export interface ProxyFlags {
  label?: RunLabels
  json?: boolean
}

export const warn = (message: string): void => note(`Turnscope: ${message}`)

/** Undefined if the data folder cannot be used, which costs only the record. */
export async function openForRecording(): Promise<RequestContext | undefined> {
  try {
    return requestContext(await openEngine())
  } catch (error) {
    if (!(error instanceof DataFolderError)) throw error
    warn(`model calls will be passed on but not recorded. ${error.message}`)
    return undefined
  }
}

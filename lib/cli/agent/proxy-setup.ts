import { DataFolderError } from '../../base/input-error'
import { openEngine, requestContext, type RequestContext } from '../../engine/engine'
import type { RunLabels } from '../../trace/labels/labels'
import { note } from '../terminal/printed'
import type { VariantFlags } from '../variant-flags'

/** The flags that `record` and `proxy` share. */
export interface ProxyFlags extends VariantFlags {
  label?: RunLabels
  json?: boolean
}

export const warn = (message: string): void => note(`Turnscope: ${message}`)

/** Undefined if the data folder cannot be used. `loss` says what that costs. */
export async function openForRecording(
  loss = 'model calls will be passed on but not recorded',
): Promise<RequestContext | undefined> {
  try {
    return requestContext(await openEngine())
  } catch (error) {
    if (!(error instanceof DataFolderError)) throw error
    warn(`${loss}. ${error.message}`)
    return undefined
  }
}

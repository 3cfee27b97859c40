import { DataFolderError } from '../../base/input-error'
import { openEngine, requestContext, type RequestContext } from '../../engine/engine'
import type { RunLabels } from '../../trace/labels/labels'
import { hasServer } from '../remote/settings'
import type { Server } from '../remote/connect'
import { whereToSee } from '../server/app-link'
import { warn } from '../terminal/printed'
import type { VariantFlags } from '../variant-flags'

/** The flags that `record` and `proxy` share. */
export interface ProxyFlags extends VariantFlags {
  label?: RunLabels
  json?: boolean
}

export interface RecordingContext extends RequestContext {
  /** Set where the runs go to `TURNSCOPE_SERVER`. */
  server?: Server
}

export const whereToSeeRuns = async (context: RecordingContext | undefined, path: string): Promise<string> =>
  context?.server ? `See it at ${context.server.linkTo(path)}` : whereToSee(path)

/** Undefined if the data folder cannot be used. `loss` says what that costs. */
export async function openForRecording({
  loss = 'model calls will be passed on but not recorded',
  isRemote = hasServer(),
} = {}): Promise<RecordingContext | undefined> {
  try {
    if (!isRemote) return requestContext(await openEngine())
    const engine = await (await import('../remote/remote-engine')).openRemoteEngine()
    return { ...requestContext(engine), server: engine.server }
  } catch (error) {
    if (!(error instanceof DataFolderError)) throw error
    warn(`${loss}. ${error.message}`)
    return undefined
  }
}

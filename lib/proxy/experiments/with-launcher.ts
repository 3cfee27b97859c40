import type { RequestContext } from '../../engine/engine'

/** The context for starting an experiment. The proxy is loaded only if that runs a program. */
export const withLauncher = (context: RequestContext): RequestContext => ({
  ...context,
  launcher: async () => (await import('./launcher')).launcherFor(context),
})

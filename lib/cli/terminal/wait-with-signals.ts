export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']

/** Waits for a turn or an experiment. Ctrl+C cancels it, and the other signals interrupt it, so that it ends in order. */
export function waitWithSignals(done: Promise<void>, controller: () => AbortController | undefined): Promise<void> {
  const onSignal = (signal: string) => controller()?.abort(signal === 'SIGINT' ? 'cancelled' : 'interrupted')
  for (const signal of STOP_SIGNALS) process.on(signal, onSignal)
  return done.finally(() => STOP_SIGNALS.forEach((signal) => process.off(signal, onSignal)))
}

/** Adds up the time during which any of the given promises was pending. */
export function stopwatch() {
  let total = 0
  let since = 0
  let pending = 0
  const ms = () => total + (pending > 0 ? performance.now() - since : 0)
  function change(by: number): void {
    total = ms()
    since = performance.now()
    pending += by
  }
  return {
    ms,
    time<T>(promise: Promise<T>): Promise<T> {
      change(1)
      return promise.finally(() => change(-1))
    },
  }
}

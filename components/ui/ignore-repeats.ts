const controlAt = ({ target }: Event) => (target instanceof Element ? target.closest('button, a') : null)

/**
 * One gesture acts on one control. The second click of a double click is dropped if another button has taken the place
 * of the first, and a held Enter or Space presses nothing after its first stroke. Returns a function that ends this.
 */
export function ignoreRepeats(): () => void {
  let first: Element | null = null
  function onClick(event: MouseEvent): void {
    const control = controlAt(event)
    if (event.detail === 1) first = control
    if (event.detail < 2 || !control || control === first) return
    event.preventDefault()
    event.stopPropagation()
  }
  function onKey(event: KeyboardEvent): void {
    if (event.repeat && (event.key === 'Enter' || event.key === ' ') && controlAt(event)) event.preventDefault()
  }
  const listening = new AbortController()
  const options = { capture: true, signal: listening.signal }
  addEventListener('click', onClick, options)
  addEventListener('keydown', onKey, options)
  return () => listening.abort()
}

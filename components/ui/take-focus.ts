/** A `ref` that focuses its element once, when it appears. */
export const takeFocus = (element: HTMLElement | null): void => element?.focus()

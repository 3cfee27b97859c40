import { type ComponentType, useEffect } from 'react'
import { create } from 'zustand'

const NOT_LOADED = 'This part did not load. Reload the page once Turnscope is running.'

/**
 * A component whose code loads when it is first rendered, with `Fallback` in its place until then. React's `lazy` is not
 * used, since Suspense holds a component back until 300 ms after it was asked for.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  Fallback?: ComponentType<NoInfer<Props>>,
): ComponentType<Props> & { preload: () => void } {
  const useModule = create<{ View?: ComponentType<Props>; hasFailed?: boolean }>(() => ({}))
  // However many are on screen, the code is asked for once, and each renders once when it comes.
  let loading: Promise<void> | undefined
  function preload(): void {
    loading ??= load().then(
      (View) => useModule.setState({ View }),
      () => {
        loading = undefined
        useModule.setState({ hasFailed: true })
      },
    )
  }
  function OnDemand(props: Props) {
    const { View, hasFailed } = useModule()
    useEffect(preload, [])
    if (hasFailed && !View) return <p className="p-2 text-xs text-muted">{NOT_LOADED}</p>
    const Shown = View ?? Fallback
    return Shown && <Shown {...props} />
  }
  return Object.assign(OnDemand, { preload })
}

import { type ComponentType, useEffect } from 'react'
import { create } from 'zustand'

/**
 * A component whose code loads when it is first rendered, with `Fallback` in its place until then. React's `lazy` is not
 * used, since Suspense holds a component back until 300 ms after it was asked for.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  Fallback?: ComponentType<NoInfer<Props>>,
): ComponentType<Props> {
  const useModule = create<{ View?: ComponentType<Props>; failure?: Error }>(() => ({}))
  return function OnDemand(props) {
    const { View, failure } = useModule()
    useEffect(() => {
      if (View) return
      load().then(
        (loaded) => useModule.setState({ View: loaded }),
        (cause: unknown) => useModule.setState({ failure: new Error('A part of the page did not load.', { cause }) }),
      )
    }, [View])
    if (failure) throw failure
    const Shown = View ?? Fallback
    return Shown && <Shown {...props} />
  }
}

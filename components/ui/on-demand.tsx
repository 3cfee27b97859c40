import { type ComponentType, useEffect } from 'react'
import { create } from 'zustand'

/** Like `lazy`, for what a person is waiting on: Suspense would hold it back until 300 ms after it was asked for. */
export function onDemand<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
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
    return View && <View {...props} />
  }
}

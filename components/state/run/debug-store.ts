import { create } from 'zustand'
import { createJSONStorage, persist } from 'zustand/middleware'
import type { Debug } from '@/lib/loop/debug'

/** Where this tab's turns break. It goes to the server with each request that continues one. */
export const useDebug = create(
  persist<Debug>(() => ({ step: false, tools: [], onError: false, onRefusal: false }), {
    name: 'turnscope.debug',
    storage: createJSONStorage(() => sessionStorage),
  }),
)

import { create } from 'zustand'
import { createJSONStorage, persist } from 'zustand/middleware'
import type { Debug } from '@/lib/loop/debug'

/** This tab's breakpoints. They are sent with each request that starts or continues a turn. */
export const useDebug = create(
  persist<Debug>(() => ({ step: false, tools: [], onError: false, onRefusal: false }), {
    name: 'turnscope.debug',
    storage: createJSONStorage(() => sessionStorage),
  }),
)

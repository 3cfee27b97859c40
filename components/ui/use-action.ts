import { useState } from 'react'
import { messageOf } from '@/lib/base/input-error'

/** Runs what a button does, keeping whether it is under way and why it last failed. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false })
  const attempt = async (work: () => unknown): Promise<void> => {
    setState({ busy: true })
    try {
      await work()
      setState({ busy: false })
    } catch (error) {
      setState({ busy: false, error: messageOf(error) })
    }
  }
  return { ...state, attempt }
}

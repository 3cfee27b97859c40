import { useMutation } from '@tanstack/react-query'
import { messageOf } from '@/lib/base/input-error'
import { queryClient } from './queries'

/** Runs what a button does as a mutation, keeping whether it is under way and why it last failed. */
export function useAction() {
  const { isPending, error, mutate } = useMutation({ mutationFn: async (work: () => unknown) => work() }, queryClient)
  return { busy: isPending, error: error ? messageOf(error) : undefined, attempt: mutate }
}

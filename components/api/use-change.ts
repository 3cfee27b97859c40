import type { RouteKey } from '@/lib/http/routes'
import { refetch } from './queries'
import { useAction } from './use-action'

/** An action after which these routes' answers are loaded again, also if it failed because they were out of date. */
export function useChange(...shownBy: RouteKey[]) {
  const { attempt, ...state } = useAction()
  const reload = () => Promise.all(shownBy.map(refetch))
  return { ...state, attempt: (work: () => Promise<unknown>) => attempt(() => work().finally(reload)) }
}

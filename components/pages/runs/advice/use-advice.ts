import { useWatched } from '@/components/api/watch-runs'
import { useFilter } from '@/components/state/run-filter'

export const useAdvice = () =>
  useWatched('GET /api/runs/advice', { query: useFilter() }, (made, version) => made.version === version)

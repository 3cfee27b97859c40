import type { KindName } from '../../experiments/experiment'
import type { ExperimentKind } from './experiment-kind'

const KINDS: Record<KindName, () => Promise<ExperimentKind>> = {
  selection: async () => (await import('./selection')).selection,
  compare: async () => (await import('./compare')).compare,
}

export const kindNamed = (name: KindName): Promise<ExperimentKind> => KINDS[name]()

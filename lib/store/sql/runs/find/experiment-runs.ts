import type { RunFilter } from '../../../../trace/listing/run-filter'

/** Naming a scenario asks for its runs, and an experiment's have scenarios of their own. */
export function experimentRunsCondition({ experiments, scenario }: RunFilter): string {
  if (experiments === 'only') return 'run IN (SELECT run FROM experiment_runs)'
  return experiments === 'include' || scenario
    ? 'TRUE'
    : 'NOT EXISTS (SELECT 1 FROM experiment_runs WHERE run = runs.run)'
}

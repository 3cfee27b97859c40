import type { Experiment, ExportFormat, KindName } from '../../experiments/experiment'
import type { RunAttempt } from '../../experiments/run-attempts'
import type { Attempt, Cost, Shape, AttemptItem } from '../../experiments/attempt'
import type { RequestContext } from '../engine'

export interface Plan<Result = unknown> {
  name: string
  shape: Shape
  estimate: (item: AttemptItem) => Cost
  /** For the list of stored experiments: what it tests, and what came of it. */
  about?: string
  outcome?(attempts: Attempt<Result>[]): string
}

/** All that differs between kinds of experiment. `Spec` and `Result` are stored as JSON, so neither may hold a key. */
export interface ExperimentKind<Spec = unknown, Result = unknown> {
  kind: KindName
  /** Parses what a person asked for and looks up all that it names. It calls no model, so it needs no key. */
  resolve(context: RequestContext, request: unknown): Promise<Spec>
  plan(spec: Spec): Plan<Result>
  /** Checks consent and keys. It is called at every start and resume, before anything is stored or sent. */
  connect(context: RequestContext, spec: Spec, id: string): Promise<RunAttempt<Result>>
  write(experiment: Experiment<Spec, Result>, format: ExportFormat): string
}

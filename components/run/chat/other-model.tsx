import { useRunState } from '@/components/state/run/run-view'
import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { LinkButton } from '@/components/ui/button'
import { isSameModel, modelWords } from '@/lib/scenario/model'

/** Opening a run does not change the model picker, so this warns when a follow-up would change the model. */
export function OtherModel() {
  const { model } = useScenario()
  const used = useRunState(({ whole }) => whole?.main.setup.scenario.model)
  if (!used || isSameModel(used, model)) return null
  return (
    <p className="text-xs wrap-anywhere text-muted">
      This run will go on with {modelWords(model)}.{' '}
      <LinkButton className="text-left" onClick={() => editScenario({ model: used })}>
        Go back to {modelWords(used)}
      </LinkButton>
    </p>
  )
}

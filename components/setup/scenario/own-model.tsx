import { isEqual } from '@/components/api/merge'
import {
  editedAs,
  hasOwnModel,
  savedAs,
  setScenarioDraft,
  useScenarios,
} from '@/components/state/scenario/scenario-store'
import { LinkButton } from '@/components/ui/button'
import { isSameModel, modelWords } from '@/lib/scenario/model'

/** Tells the person whether Save will store the model with the scenario. */
export function OwnModel() {
  const { id, model } = useScenarios()
  const saved = savedAs(id)?.model
  const edited = editedAs(id)
  if (!edited) return null
  if (!hasOwnModel(id))
    return (
      model.provider !== 'scripted' && (
        <p className="text-xs wrap-anywhere text-muted">
          It runs on whichever model is picked.{' '}
          <LinkButton onClick={() => setScenarioDraft(id, { ...edited, model })}>Keep this model with it</LinkButton>
        </p>
      )
    )
  return (
    <p className="text-xs wrap-anywhere text-muted">
      {!saved || isEqual(saved, model)
        ? `It has its own model, ${modelWords(model)}.`
        : isSameModel(saved, model)
          ? `Save changes the settings of its model, ${modelWords(model)}.`
          : `Save replaces its model, ${modelWords(saved)}, with ${modelWords(model)}.`}
    </p>
  )
}

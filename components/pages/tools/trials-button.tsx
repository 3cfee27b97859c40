import { FlaskConical } from 'lucide-react'
import { useCases } from '@/components/state/scenario/cases-store'
import { plural } from '@/lib/base/format'
import { ViewButton } from './view-button'

export function TrialsButton() {
  const { length } = useCases()
  return (
    <ViewButton view="trials" icon={FlaskConical} name="Selection trials">
      {length > 0 ? plural(length, 'case') : 'does a model pick the right tool?'}
    </ViewButton>
  )
}

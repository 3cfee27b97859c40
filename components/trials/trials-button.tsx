import { FlaskConical } from 'lucide-react'
import { ViewButton } from '@/components/tools/view-button'
import { plural } from '@/lib/base/format'
import { useCases } from './cases-store'

export function TrialsButton() {
  const { length } = useCases()
  return (
    <ViewButton view="trials" icon={FlaskConical} name="Trials">
      {length > 0 ? plural(length, 'case') : 'does a model pick the right tool?'}
    </ViewButton>
  )
}

import { changeCases, useCases } from '@/components/state/scenario/cases-store'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { formatCount, plural } from '@/lib/base/format'
import type { Case } from '@/lib/experiments/selection/case'
import { newCases } from '@/lib/experiments/selection/equal-cases'

/** Asks what to do with cases that were opened when there already are some. */
export function ReplaceCasesDialog({ opened, onClose }: { opened: Case[]; onClose: () => void }) {
  const held = useCases()
  const fresh = newCases(held, opened).length
  const choose = (change: (cases: Case[]) => Case[]) => () => {
    changeCases(change)
    onClose()
  }
  const add = choose((cases) => [...cases, ...newCases(cases, opened)])
  return (
    <Dialog
      title="Replace the cases?"
      onClose={onClose}
      action={{ verb: `Replace the ${plural(held.length, 'case')}`, onClick: choose(() => opened) }}
      footer={
        fresh > 0 ? (
          <Button onClick={add}>Add the {formatCount(fresh)} new</Button>
        ) : (
          <Button onClick={onClose}>Keep them</Button>
        )
      }
    >
      <p className="text-muted">
        You opened {plural(opened.length, 'case')}, of which {formatCount(fresh)} {fresh === 1 ? 'is' : 'are'} new.
        Replacing removes the cases that are here now. Stored results keep the cases that they used.
      </p>
    </Dialog>
  )
}

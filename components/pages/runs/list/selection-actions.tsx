import { Columns2, ListChecks, ThumbsUp, Trash2 } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { call } from '@/components/api/call'
import { refetch } from '@/components/api/queries'
import type { useAction } from '@/components/api/use-action'
import { MarkDialog } from '@/components/run/marks/mark-button'
import { searchOf, useFilter } from '@/components/state/run-filter'
import { diffAddress } from '@/components/state/run/address'
import { Button, buttonLook } from '@/components/ui/button'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { DialogButton } from '@/components/ui/dialog-button'
import { Link } from '@/components/ui/link'
import { onDemand } from '@/components/ui/on-demand'
import { plural } from '@/lib/base/format'
import type { Selection } from './use-selection'

const KeptCopies = onDemand(async () => (await import('./kept-copies')).KeptCopies)

/** As many as the route takes. */
const MOST_TASKS = 200

interface ActionsProps {
  selection: Selection
  deleting: ReturnType<typeof useAction>
  making: ReturnType<typeof useAction>
}

export function SelectionActions({ selection: { runs, count, mayDelete, choose }, deleting, making }: ActionsProps) {
  const router = useRouter()
  const filter = useFilter()
  async function remove() {
    await call('DELETE /api/runs', { body: runs })
    choose({ ticked: [] })
    await refetch('GET /api/runs/version')
  }
  async function makeTasks() {
    const { draftFromRuns } = await import('./draft-from-runs')
    router.push(await draftFromRuns(runs))
  }
  const [a, b] = 'ids' in runs && count === 2 ? runs.ids : []
  const every =
    'ids' in runs
      ? ''
      : `This is every run ${searchOf(filter) ? 'that matches the filter' : 'in the list'}${runs.except?.length ? `, except the ${plural(runs.except.length, 'run')} that you unticked` : ''}. `
  return (
    <>
      {a && (
        <Link href={diffAddress(a, b)} className={buttonLook({ small: true })}>
          <Columns2 size={13} /> Diff
        </Link>
      )}
      <DialogButton
        small
        icon={ThumbsUp}
        renderDialog={(close) => <MarkDialog title={`Mark ${plural(count, 'run')}`} runs={runs} onClose={close} />}
      >
        Mark
      </DialogButton>
      <Button
        small
        icon={ListChecks}
        disabled={making.busy || count > MOST_TASKS}
        title={`Starts an experiment with a task from each run’s last turn, for up to ${MOST_TASKS} runs`}
        onClick={() => making.attempt(makeTasks)}
      >
        Make tasks
      </Button>
      {mayDelete ? (
        <ConfirmButton
          small
          icon={Trash2}
          disabled={deleting.busy}
          verb={`Delete ${plural(count, 'run')}`}
          question={`Delete ${plural(count, 'run')}?`}
          detail={`${every}Events and audit trails will be gone for good.`}
          more={<KeptCopies selection={runs} />}
          onConfirm={() => deleting.attempt(remove)}
        >
          Delete
        </ConfirmButton>
      ) : (
        <span className="text-xs text-muted">Only an admin deletes other people’s runs.</span>
      )}
    </>
  )
}

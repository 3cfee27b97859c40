import { UserRound } from 'lucide-react'
import { DialogButton } from '@/components/ui/dialog-button'
import { onDemand } from '@/components/ui/on-demand'
import type { Caller } from '@/lib/engine/team/caller'

const AccountDialog = onDemand(async () => (await import('./account-dialog')).AccountDialog)

export const AccountButton = ({ caller }: { caller: Caller }) => (
  <DialogButton
    icon={UserRound}
    label={`Account: ${caller.person.name}, in ${caller.project.name}`}
    className="max-w-56 max-xl:w-8 max-xl:px-0"
    renderDialog={(close) => <AccountDialog caller={caller} onClose={close} />}
  >
    <span className="truncate max-xl:hidden">{caller.person.name}</span>
    <span className="truncate font-normal text-muted max-xl:hidden">{caller.project.name}</span>
  </DialogButton>
)

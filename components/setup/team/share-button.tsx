import { Link2 } from 'lucide-react'
import { useCaller } from '@/components/api/access-store'
import { DialogButton } from '@/components/ui/dialog-button'
import { onDemand } from '@/components/ui/on-demand'
import type { Shared } from './share-dialog'

const ShareDialog = onDemand(async () => (await import('./share-dialog')).ShareDialog)

/** Only a team server has it. With a `label`, it shows only its icon. */
export const ShareButton = ({ label, ...shared }: Shared & { label?: string }) =>
  useCaller() && (
    <DialogButton
      small
      icon={Link2}
      label={label}
      renderDialog={(close) => <ShareDialog {...shared} onClose={close} />}
    >
      {label ? undefined : 'Share'}
    </DialogButton>
  )

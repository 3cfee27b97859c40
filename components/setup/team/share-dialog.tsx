import { useState } from 'react'
import { call, type Input } from '@/components/api/call'
import { useChange } from '@/components/api/use-change'
import { Dialog } from '@/components/ui/dialog'
import { Notice } from '@/components/ui/notice'
import { Section } from '@/components/ui/section'
import { reportContents } from '@/lib/experiments/report-contents'
import { HOLDS } from '@/lib/trace/files/export-contents'
import { Issued } from './issued'
import { ShareList } from './share-list'

export type Shared = Input<'POST /api/shares'>['body']

const CONTENTS = {
  run: `It shows ${HOLDS.run}, and no key.`,
  experiment: reportContents('html', false),
  spend:
    'It shows the figures and group names of the runs that match this filter, also of later ones, and no conversation.',
}

export function ShareDialog({ kind, target, onClose }: Shared & { onClose: () => void }) {
  const [made, setMade] = useState<{ id: string; link: string }>()
  const { busy, error, attempt } = useChange('GET /api/shares')
  const make = async () => setMade(await call('POST /api/shares', { body: { kind, target } }))
  const action = { verb: made ? 'Make another link' : 'Make a link', disabled: busy, onClick: () => attempt(make) }
  return (
    <Dialog title={kind === 'run' ? 'Share this run' : 'Share this report'} onClose={onClose} action={action}>
      <p className="text-muted">
        Anyone who has the link can read it without signing in, until you revoke it. {CONTENTS[kind]}
      </p>
      {made && <Issued label="The link" text={made.link} />}
      {error && <Notice bad>{error}</Notice>}
      <Section title="Links">
        <ShareList target={target} onRevoked={(id) => id === made?.id && setMade(undefined)} />
      </Section>
    </Dialog>
  )
}

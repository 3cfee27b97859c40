import { useApi } from '@/components/api/queries'
import { NewToken } from '@/components/setup/team/new-token'
import { ShareList } from '@/components/setup/team/share-list'
import { SignOutButton } from '@/components/setup/team/sign-out-button'
import { TokenList } from '@/components/setup/team/token-list'
import { Dialog } from '@/components/ui/dialog'
import { Pending } from '@/components/ui/notice'
import { Fold, Section } from '@/components/ui/section'
import { plural } from '@/lib/base/format'
import type { Caller } from '@/lib/engine/team/caller'
import { ProjectLinks } from './project-links'

const SEEN_BY = {
  learner: 'You see only your own runs. The project’s members and admins see them too, with your progress and spend.',
  member: 'The project’s members and admins share their runs, scenarios, cases and experiments.',
  admin: 'You are an admin of the whole server. The project’s members see your runs.',
}

export function AccountDialog({ caller, onClose }: { caller: Caller; onClose: () => void }) {
  const { person, project, role } = caller
  const { data: me, error } = useApi('GET /api/me', {})
  const days = useApi('GET /api/project/retention', {}).data?.days
  const footer = (
    <>
      <p className="min-w-0 flex-1 basis-56 text-xs text-muted">
        This clears your keys and unsent edits from the browser.
        {!(me?.provider && person.email) && ' If you joined by a link, you need a new one from an admin to come back.'}
      </p>
      <SignOutButton />
    </>
  )
  return (
    <Dialog title={person.name} onClose={onClose} footer={footer}>
      <p className="wrap-anywhere text-muted">
        {person.email && `${person.email}. `}
        {SEEN_BY[role]} {days && `Runs are deleted after ${plural(days, 'day')}.`}
      </p>
      <Section title="Projects" aside={me && me.projects.length > 1 && 'Each tab stays in its own'}>
        {me ? <ProjectLinks projects={me.projects} current={project.id} /> : <Pending error={error} />}
      </Section>
      <div>
        {role !== 'learner' && (
          <Fold title="Your tokens" aside="for the command line and OpenTelemetry">
            <NewToken />
            <TokenList of={caller} />
          </Fold>
        )}
        <Fold title="Share links">
          <ShareList />
        </Fold>
      </div>
    </Dialog>
  )
}

import { SignOutButton } from '@/components/setup/team/sign-out-button'
import { Empty } from '@/components/ui/notice'
import type { Me } from '@/lib/engine/team/team-schemas'
import { ProjectLinks } from './project-links'

export const NoProject = ({ name, projects }: { name: string; projects: Me['projects'] }) => (
  <Empty title={projects.length > 0 ? 'You are not in this project' : 'You are in no project yet'}>
    <p className="wrap-anywhere">
      You are signed in as {name}. Open an invitation link, or ask an admin to add you: this page opens once they have.
    </p>
    {projects.length > 0 && <ProjectLinks projects={projects} />}
    <SignOutButton />
  </Empty>
)

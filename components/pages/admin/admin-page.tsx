'use client'
import { useQueryState } from 'nuqs'
import { NewToken } from '@/components/setup/team/new-token'
import { ShareList } from '@/components/setup/team/share-list'
import { TeamPage } from '@/components/setup/team/team-page'
import { TokenList } from '@/components/setup/team/token-list'
import { onDemand } from '@/components/ui/on-demand'
import { Tabs } from '@/components/ui/tabs'
import type { Caller } from '@/lib/engine/team/caller'
import { Invitations } from './invitations'
import { Part } from '@/components/setup/team/part'
import { People } from './people'
import { Projects } from './projects'
import { Retention } from './retention'

const Grants = onDemand(async () => (await import('./grants/grants')).Grants)

function Admin({ caller }: { caller: Caller }) {
  const [chosen, setChosen] = useQueryState('tab')
  const { project } = caller
  const parts = {
    People: (
      <>
        <Invitations project={project} />
        <People caller={caller} />
      </>
    ),
    Grants: <Grants project={project.name} />,
    Tokens: (
      <Part
        title="Tokens"
        about={`Everyone’s, in all projects. A new one is your own, as a member of ${project.name}.`}
      >
        <NewToken />
        <TokenList />
      </Part>
    ),
    'Share links': (
      <Part
        title="Share links"
        about={`Whoever has one reads that run or report of ${project.name} without signing in.`}
      >
        <ShareList />
      </Part>
    ),
    Projects: (
      <>
        <Projects current={project.id} />
        <Retention project={project.name} />
      </>
    ),
  }
  const tabs = Object.entries(parts).map(([name, part]) => ({
    name,
    content: <div className="mx-auto max-w-4xl space-y-7 px-3.5 py-5">{part}</div>,
  }))
  const value = tabs.find(({ name }) => name === chosen)?.name ?? 'People'
  return (
    <div className="h-full lg:[&_[role=tablist]]:ml-[calc(50vw-28rem)]">
      <Tabs label="Admin" tabs={tabs} value={value} onChange={(name) => void setChosen(name)} />
    </div>
  )
}

export const AdminPage = () => <TeamPage least="admin">{(caller) => <Admin caller={caller} />}</TeamPage>

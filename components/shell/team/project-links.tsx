import { inProject } from '@/components/state/run/address'
import { Chip } from '@/components/ui/chip'
import type { Me } from '@/lib/engine/team/team-schemas'

/** Each loads the page anew, so nothing of one project is carried into another. */
export const ProjectLinks = ({ projects, current }: { projects: Me['projects']; current?: string }) => (
  <nav aria-label="Projects" className="max-h-52 w-full divide-y overflow-auto rounded-lg border text-left text-ink">
    {projects.map(({ id, name, role }) => (
      <a
        key={id}
        href={inProject(current ? location.pathname : '/', id)}
        aria-current={id === current || undefined}
        className="flex items-center gap-2 px-3 py-1.5 -outline-offset-2 hover:bg-raised aria-[current]:font-semibold"
      >
        <span className="min-w-0 flex-1 wrap-anywhere">{name}</span>
        {id === current && <Chip tone="info">this tab</Chip>}
        <Chip>{role}</Chip>
      </a>
    ))}
  </nav>
)

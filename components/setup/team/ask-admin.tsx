import { useMay } from '@/components/api/access-store'
import { inProject } from '@/components/state/run/address'

/** Says who can list more for the project. */
export const AskAdmin = ({ what }: { what: string }) =>
  useMay('admin') ? (
    <a className="link" href={inProject('/admin?tab=Grants')}>
      List {what} on the Admin page.
    </a>
  ) : (
    `An admin can list ${what}.`
  )

import { Pencil, Plus, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { call } from '@/components/api/call'
import { refetch, useApi } from '@/components/api/queries'
import { askWhoAgain } from '@/components/api/session'
import { FormDialog } from '@/components/setup/tools/form-dialog'
import { inProject } from '@/components/state/run/address'
import { Chip } from '@/components/ui/chip'
import { DialogButton } from '@/components/ui/dialog-button'
import { TextField } from '@/components/ui/fields/fields'
import { Pending } from '@/components/ui/notice'
import { Part } from '@/components/setup/team/part'

const adminOf = (project: string) => inProject('/admin', project)

interface NameProps {
  title: string
  verb: string
  label?: string
  about?: string
  initial?: string
  onSubmit: (name: string) => Promise<unknown>
  onClose: () => void
}

function NameDialog({ label = 'Name', about, initial = '', onSubmit, ...dialog }: NameProps) {
  const [name, setName] = useState(initial)
  async function submit(): Promise<void> {
    await onSubmit(name.trim())
    await Promise.all([refetch('GET /api/projects'), askWhoAgain()])
  }
  return (
    <FormDialog {...dialog} onSubmit={submit}>
      {about && <p className="text-muted">{about}</p>}
      <TextField label={label} required maxLength={100} value={name} onChange={setName} />
    </FormDialog>
  )
}

function Row({ id, name, isCurrent }: { id: string; name: string; isCurrent: boolean }) {
  const params = { id }
  const rename = (next: string) => call('PUT /api/projects/{id}', { params, body: { name: next } })
  async function remove(typed: string): Promise<void> {
    if (typed !== name) throw new Error(`To delete it, type ${name}.`)
    await call('DELETE /api/projects/{id}', { params })
  }
  return (
    <li className="flex items-center gap-2 py-1 pr-1.5 pl-3">
      <a href={adminOf(id)} className="link min-w-0 font-medium wrap-anywhere">
        {name}
      </a>
      {isCurrent && <Chip tone="info">this tab</Chip>}
      <DialogButton
        small
        look="quiet"
        icon={Pencil}
        label={`Rename ${name}`}
        className="ml-auto"
        renderDialog={(close) => (
          <NameDialog title={`Rename ${name}`} verb="Rename" initial={name} onSubmit={rename} onClose={close} />
        )}
      />
      <DialogButton
        small
        look="quiet"
        icon={Trash2}
        label={`Delete ${name}`}
        className={isCurrent || id === 'default' ? 'invisible' : ''}
        renderDialog={(close) => (
          <NameDialog
            title={`Delete ${name}?`}
            verb="Delete it for good"
            label="Type its name"
            about="All its runs, scenarios, experiments, progress, tokens and links go. Its people stay on the server."
            onSubmit={remove}
            onClose={close}
          />
        )}
      />
    </li>
  )
}

export function Projects({ current }: { current: string }) {
  const { data, error } = useApi('GET /api/projects', {})
  const add = async (name: string) =>
    location.assign(adminOf((await call('POST /api/projects', { body: { name } })).id))
  const action = (
    <DialogButton
      icon={Plus}
      renderDialog={(close) => (
        <NameDialog title="Add a project" verb="Add and open it" onSubmit={add} onClose={close} />
      )}
    >
      Add a project
    </DialogButton>
  )
  return (
    <Part
      title="Projects"
      about="Each has its own people, runs and grants. Open one to manage it, or another to delete this one."
      action={action}
    >
      {data ? (
        <ul aria-label="Each project" className="divide-y rounded-lg border">
          {data.projects.map(({ id, name }) => (
            <Row key={id} id={id} name={name} isCurrent={id === current} />
          ))}
        </ul>
      ) : (
        <Pending error={error} />
      )}
    </Part>
  )
}

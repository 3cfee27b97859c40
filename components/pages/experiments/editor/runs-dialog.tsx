import { useState } from 'react'
import { call, type Output } from '@/components/api/call'
import { useApi } from '@/components/api/queries'
import { useAction } from '@/components/api/use-action'
import { Dialog } from '@/components/ui/dialog'
import { Switch, TextField } from '@/components/ui/fields/fields'
import { Pending } from '@/components/ui/notice'
import { plural } from '@/lib/base/format'
import type { Scenario } from '@/lib/scenario/scenario'

export type MadeTasks = Output<'POST /api/experiments/compare/tasks'>

interface RunsProps {
  /** The one that the tasks will run under. Without it, the first run's is taken. */
  scenario?: Scenario
  onMade: (made: MadeTasks) => void
  onClose: () => void
}

/** Chooses stored or imported runs, and adds a task for the last turn of each. */
export function RunsDialog({ scenario, onMade, onClose }: RunsProps) {
  const [words, setWords] = useState('')
  const [runs, setRuns] = useState<string[]>([])
  const [withExperiments, setWithExperiments] = useState(false)
  const query = { q: words, experiments: withExperiments ? 'include' : undefined } as const
  const list = useApi('GET /api/runs', { query }, { debounceMs: 150 })
  const { busy, error, attempt } = useAction()
  async function add(): Promise<void> {
    onMade(await call('POST /api/experiments/compare/tasks', { body: { runs, scenario } }))
    onClose()
  }
  const verb = `Add ${plural(runs.length, 'task')}`
  const action = { verb, disabled: runs.length === 0 || busy, onClick: () => attempt(add) }
  const problem = error ?? list.error
  return (
    <Dialog wide title="Add tasks from runs" onClose={onClose} action={action}>
      <TextField bare label="Search runs" placeholder="Search runs" value={words} onChange={setWords} />
      <Switch label="Also list experiments’ runs" value={withExperiments} onChange={setWithExperiments} />
      {(problem || !list.data) && <Pending error={problem} />}
      {list.data?.runs.length === 0 && (
        <p className="text-muted">
          {words
            ? 'No run matches. Use fewer words.'
            : 'There are no runs yet. Run a turn in the playground, or import a trace.'}
        </p>
      )}
      <ul aria-label="Runs">
        {list.data?.runs.map(({ id, title, scenario, model, tokens }) => (
          <li key={id}>
            <label className="grid cursor-pointer grid-cols-[auto_1fr] items-center gap-x-2.5 rounded-md px-2 py-1 hover:bg-raised">
              <input
                type="checkbox"
                className="row-span-2 size-3.5"
                checked={runs.includes(id)}
                onChange={({ target }) =>
                  setRuns(target.checked ? [...runs, id] : runs.filter((other) => other !== id))
                }
              />
              <span className="truncate">{title || 'Untitled'}</span>
              <span className="truncate text-xs text-muted">
                {scenario} · {model} · {plural(tokens, 'token')}
              </span>
            </label>
          </li>
        ))}
      </ul>
    </Dialog>
  )
}

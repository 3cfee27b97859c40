import { FolderOpen, Play } from 'lucide-react'
import { useState } from 'react'
import { callWithAccess } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { LimitFields } from '@/components/setup/experiment/limit-fields'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { NumberField } from '@/components/ui/fields/fields'
import { FileButton } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { formatCount, plural } from '@/lib/base/format'
import { addCost, isWithin, settle } from '@/lib/experiments/attempt'
import { REAL_TOOLS_WARNING } from '@/lib/experiments/command/programs'
import type { CompareExperiment } from '@/lib/experiments/compare/comparison'
import type { Task } from '@/lib/experiments/compare/design'
import { tasksToAdd, withMoreTasks } from '@/lib/experiments/compare/more-tasks'
import { isScripted } from '@/lib/experiments/compare/report-words'
import { formatSpend } from '@/lib/experiments/experiment'
import { DESIGN_FILES, readDesign } from './editor/read-design'
import { TaskList } from './editor/tasks-editor'

interface MoreProps {
  experiment: CompareExperiment
  /** How many the verdict asks for. */
  wanted: number | null
  onStarted: () => void
}

/** Adds tasks to a stored experiment. What is typed in its dialog stays when that is closed. */
export function MoreTasksButton({ experiment, wanted, onStarted }: MoreProps) {
  const { id, trials, spec } = experiment
  const { design } = spec
  const held = design.reserve?.length ?? 0
  const suggested = Math.min(held, wanted ?? held)
  const [isOpen, setOpen] = useState(false)
  const [typed, setTyped] = useState<Task[]>([])
  const [chosen, setChosen] = useState<number>()
  const [limit, setLimit] = useState(experiment.limit)
  const { busy, error, attempt } = useAction()

  const more = { tasks: typed.filter(({ message }) => message.trim()), fromReserve: chosen ?? suggested }
  const count = isOpen ? withMoreTasks(design, more).tasks.length - design.tasks.length : 0
  const { spent } = settle(trials)
  const times = count / design.tasks.length
  const estimate = {
    tokens: spent.tokens * times,
    costUsd: spent.costUsd * times,
    unpricedTokens: spent.unpricedTokens * times,
  }
  const addFile = async (file: File) => setTyped([...typed, ...tasksToAdd(design, await readDesign(file))])
  const start = () =>
    callWithAccess('POST /api/experiments/{id}/tasks', { params: { id }, body: { ...more, limit } }).then(onStarted)
  const action = { verb: `Run ${plural(count, 'task')}`, disabled: count === 0 || busy, onClick: () => attempt(start) }

  return (
    <>
      <Button look="primary" icon={Play} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {suggested > 0 ? `Run ${formatCount(suggested)} more` : 'Add more tasks'}
      </Button>
      {isOpen && (
        <Dialog wide title="Run more tasks" action={action} onClose={() => setOpen(false)}>
          <p className="text-muted">
            They join the {plural(design.tasks.length, 'task')} so far, which are not paid for again. Only a new
            question with a check counts as evidence.
          </p>
          {held > 0 && (
            <NumberField
              label={`From the ${formatCount(held)} in reserve`}
              className="w-44"
              whole
              max={held}
              value={more.fromReserve}
              onChange={setChosen}
            />
          )}
          <div>
            <TaskList design={design} tools={null} value={typed} onChange={setTyped} />{' '}
            <FileButton
              small
              icon={FolderOpen}
              accept={DESIGN_FILES}
              onFiles={([file]) => attempt(() => addFile(file))}
            >
              Add from an experiment file
            </FileButton>
          </div>
          <div className="space-y-2 border-t pt-3">
            {design.command && <Notice>{REAL_TOOLS_WARNING}</Notice>}
            <LimitFields limit={limit} estimate={spent} onChange={setLimit} />
            {count > 0 && (
              <output aria-label="Estimate" className="block text-muted">
                ≈ {formatSpend(estimate)}, going by the tasks so far.
                {isScripted(spec) && ' The scripted model’s prices are examples.'}
              </output>
            )}
            {!isWithin(addCost(spent, estimate), limit) && (
              <Notice>
                With what is spent already, that is above the limit, so it will stop early unless you raise it.
              </Notice>
            )}
          </div>
          {error && <Notice bad>{error}</Notice>}
        </Dialog>
      )}
    </>
  )
}

import { History } from 'lucide-react'
import { useState } from 'react'
import { useDraftEdits } from '@/components/state/experiment-drafts'
import { runAddress } from '@/components/state/run/address'
import { bind } from '@/components/ui/fields/bind'
import { Button } from '@/components/ui/button'
import { type Bound, TextArea } from '@/components/ui/fields/fields'
import { ListEditor } from '@/components/ui/fields/list-editor'
import { Link } from '@/components/ui/link'
import { Fold } from '@/components/ui/section'
import { formatCount, plural } from '@/lib/base/format'
import type { Design, Task } from '@/lib/experiments/compare/design'
import type { Tools } from './call-check-fields'
import { ChecksEditor } from './checks-editor'
import { type MadeTasks, RunsDialog } from './runs-dialog'

function TaskFields({ value: task, tools, onChange }: Bound<Task> & { tools: Tools }) {
  const field = bind(task, onChange)
  const { earlier = [], from, scenario } = task
  return (
    <div className="grid gap-2 lg:grid-cols-2 *:min-w-0">
      <div className="space-y-1">
        <TextArea bare label="Message" placeholder="What the person asks" {...field('message')} />
        {from && (
          <p className="text-xs text-muted">
            <Link className="link" href={runAddress(from)}>
              From a stored run
            </Link>
            {scenario && ', with its own prompt and tools'}
          </p>
        )}
        {earlier.length > 0 && (
          <Fold title={`After ${plural(earlier.length, 'earlier message')}`} className="text-xs">
            {earlier.map((text, index) => (
              <TextArea
                key={index}
                bare
                label={`Earlier message ${index + 1}`}
                value={text}
                onChange={(next) => onChange({ ...task, earlier: earlier.with(index, next) })}
              />
            ))}
            <Button small onClick={() => onChange({ ...task, earlier: undefined })}>
              Send only the last message
            </Button>
          </Fold>
        )}
      </div>
      <ChecksEditor tools={tools} {...field('expect')} />
    </div>
  )
}

interface ListProps extends Bound<Task[]> {
  design: Design
  tools: Tools
  /** Given where the first tasks from runs bring their own scenario, in place of the design's. */
  onFirstRuns?: (made: MadeTasks) => void
}

export function TaskList({ value: tasks, design, tools, onChange, onFirstRuns }: ListProps) {
  const [choosing, setChoosing] = useState(false)
  const written = tasks.filter(({ message }) => message.trim())
  const forAgent = (task: Task): Task => (design.command ? { ...task, scenario: undefined } : task)
  const takeWhole = written.length === 0 && !design.command ? onFirstRuns : undefined
  return (
    <>
      {tasks.some(({ from }) => from) && (
        <p className="text-muted">A task from a run expects what that run answered: make sure that was right.</p>
      )}
      <ListEditor<Task>
        noun="task"
        items={tasks}
        rowHeight={56}
        blank={{ message: '', expect: [] }}
        onChange={onChange}
      >
        {(task, replace) => <TaskFields value={task} tools={tools} onChange={replace} />}
      </ListEditor>{' '}
      <Button small icon={History} onClick={() => setChoosing(true)}>
        Add from runs
      </Button>
      {choosing && (
        <RunsDialog
          scenario={takeWhole ? undefined : design.scenario}
          onMade={takeWhole ?? ((made) => onChange([...written, ...made.tasks.map(forAgent)]))}
          onClose={() => setChoosing(false)}
        />
      )}
    </>
  )
}

export function TasksEditor({ design, tools }: { design: Design; tools: Tools }) {
  const { editDesign, editDraft } = useDraftEdits()
  const { tasks, reserve = [] } = design
  const held = reserve.length > 0 ? `, and ${formatCount(reserve.length)} in reserve` : ''
  return (
    <Fold open title={<h2 className="eyebrow">Tasks</h2>} aside={plural(tasks.length, 'task') + held}>
      <TaskList
        design={design}
        tools={tools}
        value={tasks}
        onChange={(next) => editDesign({ tasks: next })}
        onFirstRuns={(made) => editDraft({ design: { ...design, ...made, reserve: undefined }, scenarioId: undefined })}
      />
      <Fold title="Checks for every task" aside={design.expect.length || undefined} open={design.expect.length > 0}>
        <ChecksEditor value={design.expect} tools={tools} onChange={(expect) => editDesign({ expect })} />
      </Fold>
    </Fold>
  )
}

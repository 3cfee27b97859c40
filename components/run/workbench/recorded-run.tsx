import { useEffect, useState } from 'react'
import { ConversationView } from '@/components/run/chat/conversation-view'
import { GraphPane } from '@/components/run/graph/graph-pane'
import { Inspector } from '@/components/run/inspector/inspector'
import { StepNotes } from '@/components/run/notes/step-notes'
import { createRunView, RunContext } from '@/components/state/run/run-view'
import { Chip } from '@/components/ui/chip'
import type { Lesson } from '@/lib/lessons/lesson'
import { modelName } from '@/lib/scenario/model'
import type { RunEvent } from '@/lib/trace/events'
import { leftOutOf } from '@/lib/trace/files/export-contents'
import { Workbench } from './workbench'

export interface RunFile {
  id: string
  events: RunEvent[]
}

function open({ id, events }: RunFile) {
  const view = createRunView()
  view.reset(id)
  view.showLines(events)
  view.selectOpeningStep()
  return { view, setup: view.getState().whole?.main.setup, leftOut: leftOutOf(events) }
}

const side = (
  <section aria-label="Chat" className="flex h-full flex-col pt-2">
    <ConversationView />
  </section>
)

/** A whole page that shows a run file, as an exported page and a share link do. */
export function RecordedRun({ file, lesson }: { file: RunFile; lesson?: Lesson | null }) {
  const [{ view, setup, leftOut }] = useState(() => open(file))
  const title = lesson?.title ?? setup?.scenario.name
  useEffect(() => void (document.title = `${title} · Turnscope`), [title])
  return (
    <RunContext value={view}>
      <div className="flex h-dvh flex-col">
        <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-3 border-b px-3.5 py-2">
          <h1 className="text-base font-bold tracking-tight">Turnscope</h1>
          <span className="font-medium">{setup?.scenario.name}</span>
          <Chip>{setup && modelName(setup.model.choice)}</Chip>
          <span className="ml-auto text-muted">
            A recorded run{leftOut && `, without ${leftOut}`}. The arrow keys walk through it.
          </span>
        </header>
        <main className="flex min-h-0 flex-1 flex-col">
          {lesson && <StepNotes lesson={lesson} />}
          <div className="min-h-0 flex-1">
            <Workbench side={side} graph={<GraphPane />} inspector={<Inspector />} />
          </div>
        </main>
      </div>
    </RunContext>
  )
}

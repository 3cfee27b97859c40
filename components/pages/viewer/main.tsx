import { createRoot } from 'react-dom/client'
import { ConversationView } from '@/components/run/chat/conversation-view'
import { GraphPane } from '@/components/run/graph/graph-pane'
import { Inspector } from '@/components/run/inspector/inspector'
import { StepNotes } from '@/components/run/notes/step-notes'
import { Workbench } from '@/components/run/workbench/workbench'
import { createRunView, RunContext } from '@/components/state/run/run-view'
import { Chip } from '@/components/ui/chip'
import type { Lesson } from '@/lib/lessons/lesson'
import { modelName } from '@/lib/scenario/model'
import type { RunEvent } from '@/lib/trace/events'
import { leftOutOf } from '@/lib/trace/files/export-contents'

// The entry point of an exported page. It has no token, so nothing in the workbench calls a server.
const { lesson, file }: { lesson: Lesson | null; file: { id: string; events: RunEvent[] } } = JSON.parse(
  document.getElementById('run')?.textContent ?? '',
)
const view = createRunView()
view.reset(file.id)
view.showLines(file.events)
view.selectOpeningStep()

const setup = view.getState().whole?.main.setup
document.title = `${lesson?.title ?? setup?.scenario.name} · Turnscope`

const leftOut = leftOutOf(file.events)

const side = (
  <section aria-label="Chat" className="flex h-full flex-col pt-2">
    <ConversationView />
  </section>
)

createRoot(document.getElementById('root') ?? document.body).render(
  <RunContext value={view}>
    <div className="flex h-dvh flex-col">
      <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-3 border-b px-3.5">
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
  </RunContext>,
)

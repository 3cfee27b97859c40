import { ChevronLeft } from 'lucide-react'
import { useEffect, useLayoutEffect } from 'react'
import { Chat } from '@/components/run/chat/chat'
import { StepNotes } from '@/components/run/notes/step-notes'
import { LiveWorkbench } from '@/components/run/workbench/live-workbench'
import { recordProgress } from '@/components/state/lesson-progress'
import { RunProvider, useRunState } from '@/components/state/run/run-view'
import { borrowScenario } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Link } from '@/components/ui/link'
import { Tabs } from '@/components/ui/tabs'
import type { Lesson } from '@/lib/lessons/lesson'
import { LessonPane, type NextLesson } from './lesson-pane'
import { LessonTools } from './lesson-tools'
import { LessonTurn } from './lesson-turn'
import { useSwitches } from './use-switches'

interface LessonViewProps {
  id: string
  lesson: Lesson
  /** Its place in the course, if it is built in. */
  number?: number
  next?: NextLesson
}

function OpenLesson({ id, lesson, number, next }: LessonViewProps) {
  const { on, toggle, scenario, borrowed, problem } = useSwitches(lesson)
  const isPlain = on.length === 0 && borrowed === scenario
  const hasStopped = useRunState(({ run }) => run?.main.turns[0]?.stopped !== undefined)

  useLayoutEffect(() => () => borrowScenario(undefined), [])
  useEffect(() => void (hasStopped && isPlain && recordProgress(id, { ran: true })), [hasStopped, isPlain, id])
  if (!borrowed) return null

  const tabs = [
    {
      name: 'Lesson',
      content: (
        <div className="flex h-full flex-col">
          <LessonPane {...{ id, lesson, next }} on={on} onFlip={toggle} />
          <LessonTurn problem={problem} />
        </div>
      ),
    },
    { name: 'Tools', content: <LessonTools /> },
    { name: 'Chat', content: <Chat /> },
  ]
  const undo = borrowed !== scenario && (
    <Button small onClick={() => borrowScenario(scenario)}>
      Undo edits
    </Button>
  )
  const back = (
    <Link href="/learn" title="All lessons" className="-ml-1 flex min-h-6 items-center text-muted hover:text-ink">
      <ChevronLeft size={15} />
      <span className="sr-only">All lessons. This is</span> {number ? `Lesson ${number}` : 'Your lesson'}
    </Link>
  )
  return (
    <div className="flex h-full flex-col">
      <StepNotes lesson={lesson} lead={back} />
      <div className="min-h-0 flex-1">
        <LiveWorkbench lesson={lesson} side={<Tabs label="Lesson, tools and chat" tabs={tabs} aside={undo} />} />
      </div>
    </div>
  )
}

export const LessonView = (props: LessonViewProps) => (
  <RunProvider>
    <OpenLesson {...props} />
  </RunProvider>
)

import { ChevronLeft } from 'lucide-react'
import Link from 'next/link'
import { useSearchParams } from 'next/navigation'
import { useEffect, useLayoutEffect } from 'react'
import { Chat } from '@/components/run/chat/chat'
import { StepNotes } from '@/components/run/notes/step-notes'
import { Playground } from '@/components/run/workbench/live-workbench'
import { recordProgress } from '@/components/state/lesson-progress'
import { useOpenLesson } from '@/components/state/open-lesson'
import { useWorkbench } from '@/components/state/run/run-store'
import { borrowScenario } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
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

export function LessonView({ id, lesson, number, next }: LessonViewProps) {
  const { on, toggle, scenario, borrowed, problem } = useSwitches(lesson, useSearchParams().get('on'))
  const isPlain = on.length === 0 && borrowed === scenario
  const hasStopped = useWorkbench(({ run }) => run?.main.turns[0]?.stopped !== undefined)

  useLayoutEffect(() => {
    useOpenLesson.setState({ lesson })
    useWorkbench.setState({ pane: 'Turn' })
    return () => {
      useOpenLesson.setState({ lesson: undefined })
      borrowScenario(undefined)
    }
  }, [lesson])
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
    <Link
      href="/learn"
      prefetch={false}
      title="All lessons"
      className="-ml-1 flex min-h-6 items-center text-muted hover:text-ink"
    >
      <ChevronLeft size={15} />
      <span className="sr-only">All lessons. This is</span> {number ? `Lesson ${number}` : 'Your lesson'}
    </Link>
  )
  return (
    <div className="flex h-full flex-col">
      <StepNotes lesson={lesson} lead={back} />
      <div className="min-h-0 flex-1">
        <Playground side={<Tabs label="Lesson, tools and chat" tabs={tabs} aside={undo} />} />
      </div>
    </div>
  )
}

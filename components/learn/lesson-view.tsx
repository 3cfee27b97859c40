import { ChevronLeft } from 'lucide-react'
import Link from 'next/link'
import { useSearchParams } from 'next/navigation'
import { useEffect, useLayoutEffect, useMemo } from 'react'
import { Chat } from '@/components/chat/chat'
import { borrowScenario, useScenarios } from '@/components/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Tabs } from '@/components/ui/tabs'
import { Playground } from '@/components/workbench/playground'
import { useWorkbench } from '@/components/workbench/workbench-store'
import { type Lesson, scenarioOf } from '@/lib/scenarios/lessons/lesson'
import { messageOf } from '@/lib/text/input-error'
import { LessonPane, type NextLesson } from './lesson-pane'
import { LessonTools } from './lesson-tools'
import { LessonTurn } from './lesson-turn'
import { useOpenLesson } from './open-lesson'
import { recordProgress } from './progress'
import { StepNotes } from './step-notes'
import { useSwitches } from './use-switches'

/** Each switch was checked when the lesson was read, but not each mix of them. */
function setUp(lesson: Lesson, listed: string) {
  try {
    return { scenario: scenarioOf(lesson, listed.split(',')) }
  } catch (error) {
    return { scenario: lesson.scenario, problem: `${messageOf(error)}. Turn one of them off.` }
  }
}

interface LessonViewProps {
  id: string
  lesson: Lesson
  /** Its place in the course, if it is built in. */
  number?: number
  next?: NextLesson
}

export function LessonView({ id, lesson, number, next }: LessonViewProps) {
  const { listed, toggle } = useSwitches(lesson, useSearchParams().get('on'))
  const { scenario, problem } = useMemo(() => setUp(lesson, listed), [lesson, listed])
  const borrowed = useScenarios((state) => state.borrowed)
  const hasStopped = useWorkbench(({ run }) => run?.main.turns[0]?.stopped !== undefined)

  useLayoutEffect(() => {
    useOpenLesson.setState({ lesson })
    useWorkbench.setState({ pane: 'Turn' })
    return () => {
      useOpenLesson.setState({ lesson: undefined })
      borrowScenario(undefined)
    }
  }, [lesson])
  useLayoutEffect(() => borrowScenario(scenario), [scenario])
  useEffect(() => void (hasStopped && !listed && recordProgress(id, { ran: true })), [hasStopped, listed, id])
  if (!borrowed) return null

  const tabs = [
    {
      name: 'Lesson',
      content: (
        <div className="flex h-full flex-col">
          <LessonPane {...{ id, lesson, next }} on={listed.split(',')} onFlip={toggle} />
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

import { ArrowLeft, ArrowRight, Footprints } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { describeStep } from '@/components/run/steps/describe-step'
import type { Placed } from '@/components/state/run/layout'
import { shownNode } from '@/components/state/run/run-store'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { Button } from '@/components/ui/button'
import { Prose } from '@/components/ui/content/prose'
import { groupBy } from '@/lib/base/sum'
import type { Lesson, Note } from '@/lib/lessons/lesson'
import { noteFor } from '@/lib/lessons/note-for'
import { LoopDiagram } from './loop-diagram'

/** The first step at which each note shows. */
function tourOf(notes: Note[], nodes: Placed[]): Placed[] {
  const byNote = groupBy(nodes, ({ step }) => noteFor(notes, step))
  return [...byNote].flatMap(([note, [first]]) => (note ? first : []))
}

function Tour({ notes, nodes, at }: { notes: Note[]; nodes: Placed[]; at: number }) {
  const { select } = useRunView()
  const tour = useMemo(() => tourOf(notes, nodes), [notes, nodes])
  const back = tour.findLast(({ index }) => index < at)
  const next = tour.find(({ index }) => index > at)
  if (tour.length === 0) return null
  return (
    <div className="flex items-center gap-1.5">
      <Button small icon={ArrowLeft} label="Previous note" onClick={() => select((back ?? tour.at(-1))?.id)} />
      <Button
        small
        icon={next ? ArrowRight : Footprints}
        className="w-30"
        onClick={() => select((next ?? tour[0])?.id)}
      >
        {next ? 'Next note' : 'Walk through it'}
      </Button>
    </div>
  )
}

/** What a lesson says about the step on screen. It lies flat in a wide place and stacks in a narrow one. */
export function StepNotes({ lesson, lead }: { lesson: Lesson; lead?: ReactNode }) {
  const nodes = useRunState((state) => state.layout?.nodes)
  const node = useRunState(shownNode)
  const note = node && noteFor(lesson.notes, node.step)
  return (
    <section aria-label="Lesson notes" className="@container shrink-0 border-b bg-sunken">
      <div className="flex gap-x-8 gap-y-1 px-3.5 py-2 @max-2xl:flex-col">
        <div className="min-w-0 flex-1 space-y-1">
          <div className="flex min-h-6.5 max-w-4xl flex-wrap items-center gap-x-2.5">
            {lead}
            <h2 className="mr-auto text-base font-semibold wrap-anywhere">{lesson.title}</h2>
            {nodes && node && <Tour notes={lesson.notes} nodes={nodes} at={node.index} />}
          </div>
          <p aria-live="polite" className="min-h-15 max-w-4xl @5xl:text-[0.875rem]">
            {note ? (
              <Prose text={note.text} terms={lesson.terms} />
            ) : (
              <span className="text-muted">
                {node ? describeStep(node.step).sentence : 'Run the turn, and notes on its steps appear here.'}
              </span>
            )}
          </p>
        </div>
        <div className="self-center">
          <LoopDiagram kind={lesson.diagram} step={node?.step} />
        </div>
      </div>
    </section>
  )
}

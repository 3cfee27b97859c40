import { ArrowRight } from 'lucide-react'
import { recordProgress, useProgress } from '@/components/state/lesson-progress'
import { Prose } from '@/components/ui/content/prose'
import { Switch } from '@/components/ui/fields/fields'
import { Link } from '@/components/ui/link'
import { Fold, Section } from '@/components/ui/section'
import type { Lesson } from '@/lib/lessons/lesson'
import { DiffButton } from './diff-button'
import { Integrations } from './integrations'
import { OwnAgent } from './own-agent'
import { QuestionCard } from './question-card'

export interface NextLesson {
  href: string
  title: string
}

interface LessonPaneProps {
  id: string
  lesson: Lesson
  next?: NextLesson
  on: string[]
  onFlip: (id: string) => void
}

export function LessonPane({ id, lesson, next, on, onFlip }: LessonPaneProps) {
  const { guess, ran, closing } = useProgress().lessons[id] ?? {}
  const { terms, switches, listings, standIn, compare } = lesson
  return (
    <div className="min-h-24 flex-1 space-y-5 overflow-auto p-3.5">
      <p>
        <Prose text={lesson.intro} terms={terms} />
      </p>
      <Section title="Predict what happens">
        <QuestionCard
          question={lesson.predict}
          terms={terms}
          chosen={guess}
          waiting={!ran}
          onChoose={(option) => recordProgress(id, { guess: option })}
        />
      </Section>
      {switches.length > 0 && (
        <Section title="Flip a switch, run it again">
          {switches.map((each) => (
            <div key={each.id} className={each.needs && 'ml-3.5 border-l pl-2'}>
              <Switch
                label={each.label}
                hint={each.hint && on.includes(each.id) && <Prose text={each.hint} />}
                value={on.includes(each.id)}
                onChange={() => onFlip(each.id)}
              />
            </div>
          ))}
          {compare !== undefined && <DiffButton lesson={lesson} id={compare} />}
        </Section>
      )}
      {lesson.exhibit === 'integrations' && <Integrations />}
      {lesson.exhibit === 'own-agent' && <OwnAgent id={id} />}
      {listings.length > 0 && (
        <div>
          {listings.map(({ title, code }, index) => (
            <Fold key={index} title={title}>
              <pre className="code-box">{code}</pre>
            </Fold>
          ))}
        </div>
      )}
      <Section title="Check yourself">
        <QuestionCard
          question={lesson.closing}
          terms={terms}
          chosen={closing}
          onChoose={(option) => recordProgress(id, { closing: option })}
        />
        <Link href={next?.href ?? '/learn'} className="link inline-flex min-h-6 items-center gap-1 font-medium">
          {next ? `Next: ${next.title}` : 'All lessons'} <ArrowRight size={13} />
        </Link>
      </Section>
      {standIn && (
        <Section title="What is scripted">
          <p className="text-muted">
            <Prose text={standIn} terms={terms} />
          </p>
        </Section>
      )}
    </div>
  )
}

import { GraduationCap, X } from 'lucide-react'
import { updateProgress, useProgress } from '@/components/state/lesson-progress'
import { IconButton } from '@/components/ui/button'
import { Link } from '@/components/ui/link'

const close = () => updateProgress(() => ({ offered: true }))

export function FirstLessonOffer() {
  if (useProgress().offered) return null
  return (
    <div role="note" className="flex items-center gap-2.5 rounded-lg border bg-surface py-2 pr-1.5 pl-3 text-left">
      <GraduationCap size={16} className="shrink-0 text-decide" />
      <p className="min-w-0 flex-1 text-muted">
        New to tool calling?{' '}
        <Link href="/learn?lesson=round-trip" onClick={close} className="link font-medium text-ink">
          Start lesson one
        </Link>
        . It is short and needs no key.
      </p>
      <IconButton icon={X} label="No lesson, thanks" onClick={close} />
    </div>
  )
}

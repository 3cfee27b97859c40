import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'

export const Section = ({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) => (
  <section className="space-y-1.5">
    <div className="flex flex-wrap items-baseline justify-between gap-x-2">
      <h2 className="eyebrow">{title}</h2>
      <span className="text-xs text-muted">{aside}</span>
    </div>
    {children}
  </section>
)

interface FoldProps {
  title: ReactNode
  aside?: ReactNode
  open?: boolean
  className?: string
  children: ReactNode
}

/** A heading that opens. What is inside is not rendered until then. */
export function Fold({ title, aside, open = false, className, children }: FoldProps) {
  const [isOpen, setOpen] = useState(open)
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)} className={className}>
      <summary className="flex min-h-7 list-none items-center gap-1.5 font-medium">
        <ChevronRight size={13} className={`shrink-0 text-muted ${isOpen ? 'rotate-90' : ''}`} />
        <span className="flex min-w-0 items-center gap-1.5">{title}</span>
        <span className="ml-auto shrink-0 text-xs font-normal text-muted">{aside}</span>
      </summary>
      {isOpen && <div className="space-y-2.5 pt-1.5 pb-1">{children}</div>}
    </details>
  )
}

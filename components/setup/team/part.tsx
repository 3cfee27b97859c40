import type { ReactNode } from 'react'

interface PartProps {
  title: string
  about: string
  action?: ReactNode
  children?: ReactNode
}

export const Part = ({ title, about, action, children }: PartProps) => (
  <section aria-label={title} className="space-y-2.5">
    <div className="flex flex-wrap items-end justify-between gap-x-5 gap-y-2">
      <div className="min-w-0 flex-1 basis-56 wrap-anywhere">
        <h2 className="text-base font-semibold">{title}</h2>
        <p className="text-muted">{about}</p>
      </div>
      {action}
    </div>
    {children}
  </section>
)

import clsx from 'clsx'
import { CircleAlert, Info } from 'lucide-react'
import type { ReactNode } from 'react'

export function Notice({ bad, children }: { bad?: boolean; children: ReactNode }) {
  const Icon = bad ? CircleAlert : Info
  return (
    <div
      role={bad ? 'alert' : 'note'}
      className={clsx('flex gap-2 rounded-lg p-2.5', bad ? 'bg-bad/10 text-bad' : 'bg-raised text-muted')}
    >
      <Icon size={14} className="mt-0.5 shrink-0" />
      <div className="min-w-0 flex-1 space-y-2 wrap-anywhere whitespace-pre-line">{children}</div>
    </div>
  )
}

/** Stands in for an answer that has not come: it says why, or else that it is on its way. */
export const Pending = ({ error, children = 'Loading…' }: { error?: string; children?: string }) =>
  error ? <Notice bad>{error}</Notice> : <p className="text-muted">{children}</p>

/** Fills a place that has nothing to show, and says what to do next. */
export const Empty = ({ title, children }: { title: string; children?: ReactNode }) => (
  <div className="m-auto flex h-full max-w-md flex-col items-center justify-center gap-2 p-6 text-center text-muted">
    <h2 className="text-base font-semibold text-ink">{title}</h2>
    {children}
  </div>
)

import type { ReactNode } from 'react'

/** The frame of a page for someone who is not signed in. */
export const PlainPage = ({ aside, children }: { aside?: ReactNode; children: ReactNode }) => (
  <div className="flex h-dvh flex-col">
    <header className="flex min-h-12 shrink-0 flex-wrap items-center justify-between gap-x-3 border-b px-3.5">
      <h1 className="text-base font-bold tracking-tight">Turnscope</h1>
      <span className="text-muted">{aside}</span>
    </header>
    <main className="min-h-0 flex-1">{children}</main>
  </div>
)

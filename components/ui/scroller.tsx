import type { ReactNode } from 'react'

/** Holds long content to a height, and scrolls by keyboard too. */
export const Scroller = ({ label, children }: { label: string; children: ReactNode }) => (
  // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- what scrolls must take the focus
  <div role="group" aria-label={label} tabIndex={0} className="max-h-72 space-y-1.5 overflow-auto rounded-lg">
    {children}
  </div>
)

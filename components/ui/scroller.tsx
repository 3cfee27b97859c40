import type { ReactNode } from 'react'

interface ScrollerProps {
  label: string
  /** By default it holds long content to a height. */
  className?: string
  children: ReactNode
}

/** Takes the focus, so that content with no control in it scrolls by keyboard too. */
export const Scroller = ({
  label,
  className = 'max-h-72 space-y-1.5 overflow-auto rounded-lg',
  children,
}: ScrollerProps) => (
  // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- what scrolls must take the focus
  <div role="group" aria-label={label} tabIndex={0} className={className}>
    {children}
  </div>
)

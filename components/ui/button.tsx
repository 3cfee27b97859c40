import clsx from 'clsx'
import type { LucideIcon } from 'lucide-react'
import type { ComponentProps } from 'react'

const LOOKS = {
  plain: 'border bg-surface enabled:hover:bg-raised',
  primary: 'bg-ink text-surface enabled:hover:opacity-85',
  quiet: 'text-muted enabled:hover:bg-raised enabled:hover:text-ink',
}

interface ButtonProps extends ComponentProps<'button'> {
  look?: keyof typeof LOOKS
  small?: boolean
  icon?: LucideIcon
  /** The name of a button that shows only its icon. */
  label?: string
}

export function Button({ look = 'plain', small, icon: Icon, label, className, children, ...rest }: ButtonProps) {
  const size = small ? ['h-6.5 text-xs', children ? 'px-2' : 'w-6.5'] : ['h-8', children ? 'px-3' : 'w-8']
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(
        'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap disabled:opacity-45',
        LOOKS[look],
        size,
        className,
      )}
      {...rest}
    >
      {Icon && <Icon size={small ? 13 : 15} className="shrink-0" />}
      {children}
    </button>
  )
}

/** A small, quiet button that shows only its icon. */
export const IconButton = (button: ButtonProps & { icon: LucideIcon; label: string }) => (
  <Button small look="quiet" {...button} />
)

/** A button that looks like a link, for use within text. */
export const LinkButton = ({ className, ...button }: ComponentProps<'button'>) => (
  <button type="button" className={clsx('link', className)} {...button} />
)

import clsx from 'clsx'
import type { LucideIcon } from 'lucide-react'
import type { ComponentProps } from 'react'

const LOOKS = {
  plain: 'border bg-surface not-aria-disabled:hover:bg-raised',
  primary: 'bg-ink text-surface not-aria-disabled:hover:opacity-85',
  quiet: 'text-muted not-aria-disabled:hover:bg-raised not-aria-disabled:hover:text-ink',
}

interface ButtonProps extends ComponentProps<'button'> {
  look?: keyof typeof LOOKS
  small?: boolean
  icon?: LucideIcon
  /** The name of a button that shows only its icon. */
  label?: string
  /** Ignores the second click of a double click. A primary button commits to something, so there it is the default. */
  once?: boolean
}

/** Also for a link that looks like a button. */
export const buttonLook = ({ look = 'plain', small }: Pick<ButtonProps, 'look' | 'small'>, hasText = true): string =>
  clsx(
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap aria-disabled:opacity-45',
    LOOKS[look],
    small ? ['h-6.5 text-xs', hasText ? 'px-2' : 'w-6.5'] : ['h-8', hasText ? 'px-3' : 'w-8'],
  )

/** While `disabled` it does nothing but can hold the focus, so the keyboard keeps its place through a busy moment. */
export function Button(props: ButtonProps) {
  const {
    look,
    small,
    icon: Icon,
    label,
    className,
    disabled,
    once = look === 'primary',
    onClick,
    children,
    ...rest
  } = props
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      aria-disabled={disabled}
      className={clsx(buttonLook({ look, small }, Boolean(children)), className)}
      onClick={(event) => (disabled || (once && event.detail > 1) ? event.preventDefault() : onClick?.(event))}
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

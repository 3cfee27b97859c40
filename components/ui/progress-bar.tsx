import clsx from 'clsx'
import type { ComponentProps } from 'react'

export const ProgressBar = ({ className, ...rest }: ComponentProps<'progress'>) => (
  <progress
    {...rest}
    className={clsx(
      'h-1 appearance-none overflow-hidden rounded-full bg-raised [&::-moz-progress-bar]:bg-call [&::-webkit-progress-bar]:bg-raised [&::-webkit-progress-value]:bg-call',
      className,
    )}
  />
)

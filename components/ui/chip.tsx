import clsx from 'clsx'
import type { ComponentProps } from 'react'

const TONES = {
  plain: 'bg-raised text-muted',
  good: 'bg-good/10 text-good',
  warn: 'bg-guard/10 text-guard',
  bad: 'bg-bad/10 text-bad',
  info: 'bg-call/10 text-call',
}
export type Tone = keyof typeof TONES

export const Chip = ({ tone = 'plain', className, ...rest }: { tone?: Tone } & ComponentProps<'span'>) => (
  <span
    className={clsx(
      'inline-block shrink-0 rounded px-1.5 py-px text-xs font-normal whitespace-nowrap',
      TONES[tone],
      className,
    )}
    {...rest}
  />
)

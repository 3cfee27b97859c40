import clsx from 'clsx'
import type { Kind } from '@/lib/cost/call-bill'

export const kindColour = (kind: Kind): string => `var(--color-kind-${kind})`

export const percent = (share: number): string => `${share * 100}%`

export const Swatch = ({ colour, hatched }: { colour: string; hatched?: boolean }) => (
  <span
    className={clsx('mr-1 inline-block size-2.5 rounded-xs align-[-1px]', hatched && 'hatched')}
    style={{ backgroundColor: colour }}
  />
)

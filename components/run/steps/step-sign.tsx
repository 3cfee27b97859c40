import clsx from 'clsx'
import { Check, Hand, LoaderCircle, PenLine, TriangleAlert, X } from 'lucide-react'
import type { StepDescription } from './step-description'

const SIGNS = {
  ok: [Check, 'text-good'],
  changed: [PenLine, 'text-guard'],
  flagged: [TriangleAlert, 'text-guard'],
  failed: [X, 'text-bad'],
  working: [LoaderCircle, 'text-muted motion-safe:animate-spin'],
  waiting: [Hand, 'text-guard'],
} as const

export function StepSign({ state }: Pick<StepDescription, 'state'>) {
  if (state === 'plain') return null
  const [Icon, look] = SIGNS[state]
  return <Icon role="img" aria-label={state} size={13} strokeWidth={2.5} className={clsx('shrink-0', look)} />
}

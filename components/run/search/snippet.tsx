import type { Hit } from '@/lib/engine/answer-schemas'

const PLACES: Record<Hit['kind'], string> = {
  message: 'Message',
  context: 'Context',
  model: 'Model',
  call: 'Call',
  result: 'Result',
  observation: 'Observation',
}

export const placeOf = ({ kind, tool }: Hit): string => (tool ? `${PLACES[kind]} · ${tool}` : PLACES[kind])

export const Snippet = ({ hit: { snippet } }: { hit: Hit }) => (
  <>
    {snippet.before}
    <mark className="rounded-xs bg-lit/35 font-semibold text-ink">{snippet.match}</mark>
    {snippet.after}
  </>
)

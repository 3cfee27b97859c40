import { useState } from 'react'
import { Section } from '@/components/ui/section'

const MOST = 12
const SIZE = 100

const spread = (count: number) => Array.from({ length: count }, (_, index) => ((index + 0.5) * SIZE) / count)

function Slider({ label, value, onChange }: { label: string; value: number; onChange: (value: number) => void }) {
  return (
    <label className="flex items-center gap-2">
      <span className="w-26 shrink-0">{label}</span>
      <input
        type="range"
        min={1}
        max={MOST}
        value={value}
        onChange={({ target }) => onChange(target.valueAsNumber)}
        className="min-h-6 min-w-0 flex-1"
      />
      <span aria-hidden className="w-4 text-right tabular-nums">
        {value}
      </span>
    </label>
  )
}

/** Applications on the left and services on the right. Each line is one piece that someone has to write. */
function Wiring({ apps, services, shared }: { apps: number; services: number; shared?: boolean }) {
  const left = spread(apps)
  const right = spread(services)
  const lines = shared
    ? [...left.map((y) => `M4 ${y}H44`), ...right.map((y) => `M56 ${y}H96`)]
    : left.flatMap((from) => right.map((to) => `M4 ${from}L96 ${to}`))
  return (
    <figure className="min-w-0 flex-1 space-y-1 text-center text-xs">
      <svg viewBox={`0 0 ${SIZE} ${SIZE}`} aria-hidden className="mx-auto max-h-32">
        <path d={lines.join('')} strokeWidth={0.6} className="stroke-wire" />
        {shared && <rect x={44} width={12} height={SIZE} rx={3} className="fill-observe" />}
        {left.map((y) => (
          <circle key={y} cx={4} cy={y} r={3} className="fill-decide" />
        ))}
        {right.map((y) => (
          <rect key={y} x={93} y={y - 3} width={6} height={6} className="fill-call" />
        ))}
      </svg>
      <figcaption>
        <span className="block text-muted">{shared ? 'With MCP' : 'Glue for each pair'}</span>
        <output className="font-semibold tabular-nums">{`${apps} ${shared ? '+' : '×'} ${services} = ${lines.length}`}</output>
      </figcaption>
    </figure>
  )
}

export function Integrations() {
  const [apps, setApps] = useState(4)
  const [services, setServices] = useState(6)
  return (
    <Section title="Count the integrations">
      <Slider label="N applications" value={apps} onChange={setApps} />
      <Slider label="M services" value={services} onChange={setServices} />
      <div className="flex gap-5">
        <Wiring apps={apps} services={services} />
        <Wiring apps={apps} services={services} shared />
      </div>
    </Section>
  )
}

import { type Bound, NumberField, Switch } from '@/components/ui/fields/fields'
import { OptionalSelect } from '@/components/ui/fields/optional-select'
import { RemoveButton } from '@/components/ui/remove-button'
import { type Deferral, deferralOf, MOST_FOUND } from '@/lib/scenario/deferral'
import type { Scenario } from '@/lib/scenario/scenario'
import { isNamed, type ToolContract } from '@/lib/scenario/tool'
import { toolKeyOf } from '@/lib/tools/tool-names'

/** The key `defer` of a scenario or a variant. */
export function DeferFields({ value, tools, onChange }: Bound<Scenario['defer']> & { tools: ToolContract[] }) {
  const deferral = deferralOf({ defer: value })
  const change = (part: Partial<Deferral>) => onChange({ ...deferral, ...part })
  const others = tools.filter((tool) => !isNamed(tool, deferral?.keep ?? []))
  return (
    <>
      <Switch
        label="Defer tools behind a search"
        hint="The model is sent a search tool, and then the tools that it finds."
        value={deferral !== undefined}
        onChange={onChange}
      />
      {deferral && (
        <>
          <NumberField
            label="Tools that one search loads"
            whole
            min={1}
            max={MOST_FOUND}
            value={deferral.limit}
            onChange={(limit) => change({ limit })}
          />
          {deferral.keep.length > 0 && (
            <ul aria-label="Kept loaded">
              {deferral.keep.map((name) => (
                <li key={name} className="flex items-center gap-1.5">
                  <code className="truncate text-xs">{name}</code>
                  <span className="flex-1 text-xs whitespace-nowrap text-muted">stays loaded</span>
                  <RemoveButton
                    label={`Defer ${name}`}
                    onClick={() => change({ keep: deferral.keep.filter((other) => other !== name) })}
                  />
                </li>
              ))}
            </ul>
          )}
          {others.length > 0 && (
            <OptionalSelect
              bare
              label="Keep a tool loaded"
              none="Keep a tool loaded…"
              options={others.map(({ name, source }) => [toolKeyOf(source), name] as const)}
              onChange={(key) => key && change({ keep: [...deferral.keep, key] })}
            />
          )}
        </>
      )}
    </>
  )
}

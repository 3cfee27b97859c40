import { type Bound, Switch } from '@/components/ui/fields/fields'
import { Section } from '@/components/ui/section'

/** A switch for each tool that is known or has a breakpoint. */
export function ToolBreakpoints({ names, value, onChange }: { names: string[] } & Bound<string[]>) {
  const all = [...new Set([...names, ...value])]
  const toggle = (name: string, on: boolean) =>
    onChange(on ? [...value, name] : value.filter((other) => other !== name))
  return (
    all.length > 0 && (
      <Section title="Before a tool runs">
        {all.map((name) => (
          <Switch key={name} label={name} value={value.includes(name)} onChange={(on) => toggle(name, on)} />
        ))}
      </Section>
    )
  )
}

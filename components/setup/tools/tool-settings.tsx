import { currentScenario, editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { bindChanges } from '@/components/ui/fields/bind'
import { Chip } from '@/components/ui/chip'
import { ToolChips } from '@/components/ui/content/tool-chips'
import { NumberField, Select, Switch } from '@/components/ui/fields/fields'
import { Link } from '@/components/ui/link'
import { LongList, type RowProps } from '@/components/ui/long-list'
import { Fold } from '@/components/ui/section'
import { whyClosed } from '@/lib/guards/allowlist'
import type { Scenario } from '@/lib/scenario/scenario'
import { Effect, overrideOf, type ToolContract, type ToolOverride } from '@/lib/scenario/tool'
import { toolKeyOf } from '@/lib/tools/tool-names'

/** A setting given as undefined goes back to the tool's own. */
export function withOverride(
  overrides: Scenario['overrides'],
  key: string,
  change: ToolOverride,
): Scenario['overrides'] {
  const { [key]: before, ...others } = overrides
  const kept = Object.entries({ ...before, ...change }).filter(([, value]) => value !== undefined)
  return kept.length > 0 ? { ...others, [key]: Object.fromEntries(kept) } : others
}

export const overrideTool = ({ source }: ToolContract, change: ToolOverride): void =>
  editScenario({ overrides: withOverride(currentScenario().overrides, toolKeyOf(source), change) })

export function switchTool(tool: ToolContract, on: boolean): void {
  overrideTool(tool, { enabled: undefined })
  // A wider override, such as a whole server's, may still say otherwise.
  if ((overrideOf(currentScenario().overrides, tool).enabled !== false) !== on) overrideTool(tool, { enabled: on })
}

/** The half of a tool's contract that our code enforces. */
export function ToolTerms({ tool: resolved }: { tool: ToolContract }) {
  const tool = { ...resolved, ...overrideOf(useScenario().overrides, resolved) }
  const set = (change: ToolOverride) => overrideTool(resolved, change)
  const field = bindChanges(tool, set)
  return (
    <>
      <Select label="Side effect" options={Effect.options} {...field('effect')} />
      <div className="grid grid-cols-2 gap-2">
        <NumberField label="Timeout, seconds" min={0.001} max={86_400} {...field('timeoutSeconds')} />
        {tool.effect === 'read-only' && <NumberField label="Free retries" whole max={10} {...field('retries')} />}
      </div>
      <Switch label="Results are untrusted" {...field('untrusted')} />
    </>
  )
}

function ToolRow({ tool, row }: { tool: ToolContract; row: RowProps }) {
  const scenario = useScenario()
  const enabled = overrideOf(scenario.overrides, tool).enabled !== false
  const closed = enabled && whyClosed(tool, scenario)
  const title = (
    <>
      <code className={`truncate text-xs font-normal ${enabled && !closed ? '' : 'text-muted line-through'}`}>
        {tool.name}
      </code>
      {closed && <Chip tone="warn">closed</Chip>}
    </>
  )
  return (
    <li className="flex items-start gap-2" {...row}>
      <Fold title={title} className="min-w-0 flex-1">
        <p className="flex flex-wrap gap-1">
          <ToolChips tool={tool} />
        </p>
        {closed && <p className="text-xs text-guard">It is {closed}.</p>}
        <p className="line-clamp-5 text-xs wrap-anywhere text-muted">{tool.description}</p>
        <ToolTerms tool={tool} />
        <Link href={`/tools?${new URLSearchParams({ tool: toolKeyOf(tool.source) })}`} className="link block text-xs">
          Open on the Tools page
        </Link>
      </Fold>
      <div className="pt-1">
        <Switch bare label={tool.name} value={enabled} onChange={(on) => switchTool(tool, on)} />
      </div>
    </li>
  )
}

export function ToolSettings() {
  const catalog = usePreview().preview?.catalog
  if (!catalog) return <p className="text-muted">Loading…</p>
  return (
    <>
      {catalog.length === 0 && <p className="text-muted">No tools yet.</p>}
      <LongList items={catalog} rowHeight={28} keyOf={(tool) => tool.name}>
        {(tool, row) => <ToolRow tool={tool} row={row} />}
      </LongList>
      <Link href="/tools" className="link block">
        Add your own tools
      </Link>
    </>
  )
}

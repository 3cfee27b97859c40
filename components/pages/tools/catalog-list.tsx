import clsx from 'clsx'
import { Plug } from 'lucide-react'
import { type ComponentProps, useMemo } from 'react'
import { useFindingsOf } from '@/components/setup/lint/lint-store'
import { LintCounts } from '@/components/setup/lint/severity'
import { StateChip } from '@/components/setup/servers/state-chip'
import { searchTools } from '@/components/setup/tools/search-tools'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { type ToolsLocation, useNavigate, useToolsLocation } from '@/components/state/tools-store'
import { Chip } from '@/components/ui/chip'
import { LongList } from '@/components/ui/long-list'
import { formatCount, preview as start } from '@/lib/base/format'
import { sumOf } from '@/lib/base/sum'
import type { PreviewedTool } from '@/lib/engine/setup/preview-setup'
import { whyClosed } from '@/lib/guards/allowlist'
import { overrideOf } from '@/lib/scenario/tool'
import { toolKeyOf } from '@/lib/tools/tool-names'

type Row = { tool: PreviewedTool } | { group: string; isServer: boolean; tokens: number }

/** The person's own tools come first. A server is listed even with no tools, since that is when it needs a look. */
function rowsOf(tools: PreviewedTool[], servers: string[], showEmpty: boolean): Row[] {
  const group = (name: string, isServer: boolean, holds: (source: PreviewedTool['source']) => boolean): Row[] => {
    const own = tools.filter((tool) => holds(tool.source))
    if (own.length === 0 && !(isServer && showEmpty)) return []
    const tokens = sumOf(own, (tool) => tool.tokens)
    return [{ group: name, isServer, tokens }, ...own.map((tool) => ({ tool }))]
  }
  return [
    ...servers.flatMap((name) => group(name, true, ({ server }) => server === name)),
    ...group('Defined here', false, ({ kind }) => kind !== 'mcp' && kind !== 'builtin'),
    ...group('Built in', false, ({ kind }) => kind === 'builtin'),
  ]
}

function Choice({ place, className, ...rest }: { place: ToolsLocation } & ComponentProps<'button'>) {
  const navigate = useNavigate()
  const shown = useToolsLocation()
  return (
    <button
      type="button"
      aria-current={(shown.tool === (place.tool ?? null) && shown.server === (place.server ?? null)) || undefined}
      onClick={() => navigate(place)}
      className={clsx(
        'size-full px-3.5 text-left -outline-offset-2 hover:bg-sunken aria-[current]:bg-raised',
        className,
      )}
      {...rest}
    />
  )
}

const Weight = ({ tokens }: { tokens: number }) => (
  <span className="ml-auto shrink-0 text-xs font-normal text-muted tabular-nums" title="Tokens on every model call">
    ≈ {formatCount(tokens)}
    <span className="sr-only"> tokens</span>
  </span>
)

function ToolRow({ tool }: { tool: PreviewedTool }) {
  const scenario = useScenario()
  const findings = useFindingsOf(tool)
  const closed = whyClosed(tool, scenario)
  return (
    <Choice place={{ tool: toolKeyOf(tool.source) }}>
      <span className="flex items-center gap-1.5">
        <code className={clsx('truncate text-xs font-medium', closed && 'text-muted line-through')}>{tool.name}</code>
        {closed && <Chip>not sent</Chip>}
        {overrideOf(scenario.overrides, tool).agentsOnly && <Chip>agents only</Chip>}
        {tool.effect !== 'read-only' && <Chip tone="warn">{tool.effect}</Chip>}
        {tool.original && <Chip tone="info">reworded</Chip>}
        <Weight tokens={tool.tokens} />
      </span>
      <span className="flex items-center gap-1.5">
        <span className="flex-1 truncate text-xs text-muted">{start(tool.description) || 'No description'}</span>
        <LintCounts findings={findings} />
      </span>
    </Choice>
  )
}

function GroupRow({ group, isServer, tokens }: Extract<Row, { group: string }>) {
  const weight = tokens > 0 && <Weight tokens={tokens} />
  return isServer ? (
    <Choice place={{ server: group }} className="flex items-center gap-1.5 border-t font-semibold">
      <Plug size={13} className="shrink-0 text-muted" />
      <span className="truncate">{group}</span>
      <StateChip name={group} />
      {weight}
    </Choice>
  ) : (
    <p className="flex h-full items-center border-t px-3.5 font-semibold">
      {group} {weight}
    </p>
  )
}

export function CatalogList({ search }: { search: string }) {
  const { servers } = useScenario()
  const catalog = usePreview().preview?.catalog
  const rows = useMemo(
    () => rowsOf(searchTools(catalog ?? [], search), Object.keys(servers), !search.trim()),
    [catalog, servers, search],
  )
  const none = search.trim() ? 'No tool matches. Try fewer words.' : 'No tools yet. Add some with the buttons above.'
  return (
    <div className="min-h-0 flex-1 overflow-auto">
      {rows.length === 0 && <p className="px-3.5 py-2 text-muted">{catalog ? none : 'Loading…'}</p>}
      <LongList
        label="Tools"
        items={rows}
        rowHeight={44}
        keyOf={(row) => ('tool' in row ? `tool ${toolKeyOf(row.tool.source)}` : `${row.isServer} ${row.group}`)}
      >
        {(row, props) => (
          <li className="h-[44px]" {...props}>
            {'tool' in row ? <ToolRow tool={row.tool} /> : <GroupRow {...row} />}
          </li>
        )}
      </LongList>
    </div>
  )
}

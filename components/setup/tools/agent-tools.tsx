import { useState } from 'react'
import { usePreview } from '@/components/state/scenario/use-preview'
import { type Bound, Select, TextField } from '@/components/ui/fields/fields'
import { Section } from '@/components/ui/section'
import type { Scenario } from '@/lib/scenario/scenario'
import { isNamed, overrideOf, type ToolContract } from '@/lib/scenario/tool'
import { toolKeyOf } from '@/lib/tools/tool-names'
import { searchTools } from './search-tools'
import { withOverride } from './tool-settings'

const MOST_SHOWN = 30

const USES = [
  ['no', 'Not given to it'],
  ['shared', 'Given to it too'],
  ['only', 'Only for agents'],
] as const

interface Choices {
  tools: string[]
  overrides: Scenario['overrides']
}

export function AgentTools({ self, value: { tools, overrides }, onChange }: Bound<Choices> & { self?: string }) {
  const [search, setSearch] = useState('')
  const catalog = usePreview().preview?.catalog.filter(({ source }) => toolKeyOf(source) !== self) ?? []
  const found = searchTools(catalog, search)
  const choose = (tool: ToolContract, use: (typeof USES)[number][0]) => {
    // A name such as `server/*` stands for several tools, and the others stay.
    const dropped = tools.filter((name) => isNamed(tool, [name]))
    const kept = catalog.filter((other) => other !== tool && isNamed(other, dropped))
    const named = [...kept, ...(use === 'no' ? [] : [tool])].map(({ source }) => toolKeyOf(source))
    onChange({
      tools: [...new Set([...tools.filter((name) => !dropped.includes(name)), ...named])],
      overrides: withOverride(overrides, toolKeyOf(tool.source), { agentsOnly: use === 'only' || undefined }),
    })
  }
  return (
    <Section title="Its tools" aside="The main model is not sent a tool that is only for agents">
      {catalog.length === 0 && (
        <p className="text-muted">There are no other tools yet. Add some, then edit this agent.</p>
      )}
      {catalog.length > MOST_SHOWN && (
        <TextField
          bare
          type="search"
          label="Search for a tool"
          placeholder="Search"
          value={search}
          onChange={setSearch}
        />
      )}
      <ul className="grid gap-x-6 gap-y-1 sm:grid-cols-2">
        {found.slice(0, MOST_SHOWN).map((tool) => (
          <li key={tool.name} className="flex min-w-0 items-center justify-between gap-2">
            <code className="truncate text-xs">{tool.name}</code>
            <Select
              bare
              label={`Use of ${tool.name}`}
              className="w-36 shrink-0"
              value={!isNamed(tool, tools) ? 'no' : overrideOf(overrides, tool).agentsOnly ? 'only' : 'shared'}
              options={USES}
              onChange={(use) => choose(tool, use)}
            />
          </li>
        ))}
      </ul>
      {found.length > MOST_SHOWN && (
        <p className="text-xs text-muted">Search to reach the other {found.length - MOST_SHOWN}.</p>
      )}
    </Section>
  )
}

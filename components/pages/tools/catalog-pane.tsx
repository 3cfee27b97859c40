import { Plus, Share } from 'lucide-react'
import { useState } from 'react'
import { ScenarioActions } from '@/components/setup/scenario/scenario-actions'
import { ScenarioSelect } from '@/components/setup/scenario/scenario-select'
import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { openDialog, useNavigate } from '@/components/state/tools-store'
import { Button } from '@/components/ui/button'
import { TextField } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { withoutStrayNames } from '@/lib/tools/tool-names'
import { CatalogList } from './catalog-list'
import { SOURCES } from './start-pane'
import { ChangesButton, LintButton, TrialsButton } from './view-buttons'

/** A server's problem is shown with that server. */
function Problems() {
  const scenario = useScenario()
  const { preview, problems } = usePreview()
  const catalog = preview?.catalog ?? []
  return problems
    .filter((problem) => !preview?.serverProblems.includes(problem))
    .map((problem) => (
      <Notice key={problem} bad>
        <p>{problem}</p>
        {problem.includes('is not a tool here') && (
          <Button small className="text-ink" onClick={() => editScenario(withoutStrayNames(scenario, catalog))}>
            Remove names that match no tool
          </Button>
        )}
      </Notice>
    ))
}

export function CatalogPane() {
  const navigate = useNavigate()
  const [search, setSearch] = useState('')
  const count = usePreview().preview?.catalog.length ?? 0
  const leave = () => navigate({})
  return (
    <section aria-label="Catalog" className="flex h-full flex-col">
      <div className="space-y-2.5 border-b p-3.5">
        <ScenarioSelect onSelect={leave} />
        <ScenarioActions onOpened={leave} />
        <Problems />
      </div>
      <div className="space-y-2.5 p-3.5 pb-2">
        <div className="flex gap-1">
          {SOURCES.map(({ kind, short, title }) => (
            <Button key={kind} small icon={Plus} title={title} className="flex-1" onClick={() => openDialog({ kind })}>
              <span className="sr-only">Add</span> {short}
            </Button>
          ))}
        </div>
        <div className="flex gap-1">
          <TextField
            bare
            type="search"
            label="Search the catalog"
            placeholder="Search names and descriptions"
            className="flex-1"
            value={search}
            onChange={setSearch}
          />
          <Button
            icon={Share}
            label="Export the catalog"
            disabled={count === 0}
            onClick={() => openDialog({ kind: 'export' })}
          />
        </div>
      </div>
      {count > 0 && <LintButton />}
      {count > 0 && <ChangesButton />}
      <TrialsButton />
      <CatalogList search={search} />
    </section>
  )
}

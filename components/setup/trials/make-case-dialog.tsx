import { useState } from 'react'
import { useApi } from '@/components/api/queries'
import { addCases, type DraftCase } from '@/components/state/scenario/cases-store'
import { editedAs, useScenarios } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { Switch } from '@/components/ui/fields/fields'
import { Pending } from '@/components/ui/notice'
import { takeFocus } from '@/components/ui/take-focus'
import { plural, preview } from '@/lib/base/format'
import type { Case } from '@/lib/experiments/selection/case'
import { ArgsField, ToolField } from './case-fields'
import { useToolNames } from './case-table'

function CaseForm({ frozen }: { frozen: Case }) {
  const known = useToolNames()
  const name = useScenarios((state) => editedAs(state.id, state)?.name)
  const [change, setChange] = useState<Partial<DraftCase>>({})
  const [keepsTools, setKeepsTools] = useState<boolean>()
  const [added, setAdded] = useState(false)
  // An imported run's tools are usually not the scenario's.
  const keeps = keepsTools ?? Boolean(known && frozen.catalog?.some((tool) => !known.has(tool.name)))
  const given = { ...frozen, ...change, catalog: keeps ? frozen.catalog : undefined }
  // Checks on the old tool's arguments say nothing of another's.
  const onChange = (next: Partial<DraftCase>) =>
    setChange({ ...change, args: undefined, invalidArgs: undefined, ...next })
  if (added)
    return (
      <output className="block">
        Added to the cases of “{name}”.{' '}
        <a className="link" href="/tools?view=trials" ref={takeFocus}>
          Open the selection trials
        </a>
      </output>
    )
  return (
    <>
      <p className="wrap-anywhere text-muted">
        The system prompt and {plural(frozen.context?.length ?? 0, 'context item')} are frozen as this step saw them,
        for “{preview(frozen.prompt)}”. Below is what the model did: correct it if that was wrong.
      </p>
      <ToolField label="Expected tool" given={given} known={known} onChange={onChange} />
      <ArgsField label="Argument checks" given={given} onChange={onChange} />
      <Switch
        label="Freeze its tools too"
        hint="Otherwise it is sent the scenario's catalog, so that your edits count."
        value={keeps}
        onChange={setKeepsTools}
      />
      <div className="text-right">
        <Button
          look="primary"
          disabled={Boolean(change.invalidArgs)}
          onClick={() => void addCases([given]).then(() => setAdded(true))}
        >
          Add the case
        </Button>
      </div>
    </>
  )
}

export function MakeCaseDialog({ run, seq, onClose }: { run: string; seq: number; onClose: () => void }) {
  const { data, error } = useApi('GET /api/experiments/cases/from-run', { query: { run, seq } })
  return (
    <Dialog title="Make this a case" onClose={onClose}>
      {data ? <CaseForm frozen={data} /> : <Pending error={error} />}
    </Dialog>
  )
}

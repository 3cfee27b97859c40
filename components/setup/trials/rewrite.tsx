import { Check, Sparkles } from 'lucide-react'
import { callWithAccess } from '@/components/api/call'
import { documentsOf } from '@/components/api/documents'
import { useAction } from '@/components/api/use-action'
import { overrideTool } from '@/components/setup/tools/tool-settings'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { useScenarioEntry } from '@/components/state/scenario/use-scenario-entry'
import { Button } from '@/components/ui/button'
import { DiffView } from '@/components/ui/content/diff-view'
import { CopyButton } from '@/components/ui/copy-button'
import { Notice } from '@/components/ui/notice'
import { Section } from '@/components/ui/section'
import { plural } from '@/lib/base/format'
import { formatSpend } from '@/lib/experiments/experiment'
import type { SelectionReport } from '@/lib/experiments/selection/report'
import { itemAt, type Rewrite, type SelectionExperiment } from '@/lib/experiments/selection/selection'
import { addCost, NO_SPEND } from '@/lib/experiments/attempt'
import { modelName } from '@/lib/scenario/model'
import { toolKeyOf } from '@/lib/tools/tool-names'

interface SuggestProps {
  experiment: SelectionExperiment
  variant: number
  row: SelectionReport
  onStarted: (id: string) => void
}

export function SuggestRewrite({ experiment: { id, spec }, variant, row, onStarted }: SuggestProps) {
  const { busy, error, attempt } = useAction()
  const { choice } = itemAt(spec.models, itemAt(spec.variants, variant).model)
  const suggest = async () =>
    onStarted((await callWithAccess('POST /api/experiments/{id}/rewrite', { params: { id }, body: { variant } })).id)
  const scripted = choice.provider === 'scripted'
  if (row.passed === row.trials || spec.cases.every(({ catalog }) => catalog)) return null
  return (
    <Section title="Next">
      <p className="max-w-3xl text-muted">
        {scripted
          ? 'Reword a tool and run the trial again. A real model can also suggest a rewrite.'
          : `${modelName(choice)} can reword the tools of “${row.name}” from its misses on half of the cases. The rewrite is scored on the other half, and changes nothing until you accept it. That takes one call, then ≈ ${formatSpend(row.spent)}.`}
      </p>
      <Button icon={Sparkles} disabled={busy || scripted} onClick={() => attempt(suggest)}>
        {busy ? 'Writing…' : 'Suggest a rewrite'}
      </Button>
      {error && <Notice bad>{error}</Notice>}
    </Section>
  )
}

/** What accepting a rewrite replaced: experiment id → tool → its override, or null if it had none. */
const replacedWording = documentsOf<Record<string, Record<string, string | null>>>('replaced-wording')

interface ChangesProps {
  id: string
  rewrite: Rewrite
  held: number
}

export function RewriteChanges({ id, rewrite: { changes, shown, cost }, held }: ChangesProps) {
  const catalog = usePreview().preview?.catalog ?? []
  const { overrides } = useScenario()
  const [replaced, setReplaced] = useScenarioEntry(replacedWording, id)
  const found = changes.flatMap((change) => {
    const key = toolKeyOf(change.source)
    const tool = catalog.find(({ source }) => toolKeyOf(source) === key)
    if (!tool) return []
    const own = overrides[key]?.description
    return { ...change, key, tool, own, now: own ?? (tool.original ?? tool).description }
  })
  const isAccepted = found.length > 0 && found.every(({ now, after }) => now === after)
  const isStale = !isAccepted && found.some(({ now, before }) => now !== before)
  function accept(): void {
    const before = found.map(
      ({ key, own, after }) => [key, own === after ? (replaced?.[key] ?? null) : (own ?? null)] as const,
    )
    setReplaced(Object.fromEntries(before))
    for (const { tool, after } of found) overrideTool(tool, { description: after })
  }
  function undo(): void {
    for (const { tool, key, before } of found) {
      const text = replaced ? replaced[key] : before
      overrideTool(tool, {
        description: text === (tool.original ?? tool).description ? undefined : (text ?? undefined),
      })
    }
  }
  return (
    <Section title="Suggested rewrite" aside="model-written">
      <p className="text-muted">
        Written from the misses among {plural(shown, 'case')} ({formatSpend(addCost(NO_SPEND, cost))}), and scored on
        the other {held}. Check that each is true of its tool.
      </p>
      {changes.map(({ name, before, after }) => (
        <div key={name} className="space-y-1">
          <div className="flex items-center justify-between gap-2">
            <h3 className="font-mono text-xs font-semibold wrap-anywhere">{name}</h3>
            <CopyButton small text={after}>
              Copy
            </CopyButton>
          </div>
          <DiffView before={before} after={after} />
        </div>
      ))}
      <div className="flex flex-wrap items-center gap-2 pt-1">
        <Button
          look={isAccepted ? 'plain' : 'primary'}
          icon={isAccepted ? undefined : Check}
          disabled={found.length < changes.length}
          once
          onClick={isAccepted ? undo : accept}
        >
          {isAccepted ? 'Undo' : 'Accept the rewrite'}
        </Button>
        <output aria-label="Rewrite" className="text-muted">
          {isAccepted && 'Accepted: the scenario now has these descriptions.'}
          {found.length < changes.length && 'Open the scenario that has these tools to accept it.'}
          {isStale &&
            ' The scenario words these tools otherwise by now, and accepting replaces that until you undo it.'}
        </output>
      </div>
    </Section>
  )
}

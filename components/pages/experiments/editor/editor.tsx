import { useQuery } from '@tanstack/react-query'
import { Trash2 } from 'lucide-react'
import { useState } from 'react'
import { currentAccess, useAccess, useCaller } from '@/components/api/access-store'
import { call, callWithAccess } from '@/components/api/call'
import { queryClient } from '@/components/api/queries'
import { useAction } from '@/components/api/use-action'
import { StartPanel } from '@/components/setup/experiment/start-panel'
import {
  addDraft,
  type ExperimentDraft,
  experimentDrafts,
  useDesign,
  useDraftEdits,
  useExperimentLocation,
} from '@/components/state/experiment-drafts'
import { useScenarios } from '@/components/state/scenario/scenario-store'
import { bindChanges } from '@/components/ui/fields/bind'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { NumberField, Select, TextField } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { Section } from '@/components/ui/section'
import type { SetupPreview } from '@/lib/engine/setup/preview-setup'
import { REAL_TOOLS_WARNING } from '@/lib/experiments/command/programs'
import { writesOutside } from '@/lib/experiments/compare/comparison'
import { type Design, isJudged, nameOf } from '@/lib/experiments/compare/design'
import { serversOf } from '@/lib/experiments/compare/fresh'
import { Scenario } from '@/lib/scenario/scenario'
import { serverUse } from '@/lib/tools/outside-uses'
import { CommandSection } from './command-fields'
import { DraftModel } from './draft-model'
import { LossField } from './loss-field'
import { ModelField } from './model-field'
import { OutsideTools } from './outside-tools'
import { RunElsewhere } from './run-elsewhere'
import { SaveButton } from './save-button'
import { TasksEditor } from './tasks-editor'
import { VariantsEditor } from './variants-editor'

async function catalogOf(scenario: Scenario): Promise<SetupPreview['catalog']> {
  const { pending, catalog } = await call('POST /api/preview', { body: { scenario, access: currentAccess() } })
  return pending ? catalogOf(scenario) : catalog
}

/** The tools of every set-up in the design, and the names of those that can change an outside system. */
function useTools({ scenario, tasks, command }: Design) {
  const agreed = useAccess((state) => state.agreed)
  const scenarios = command ? [] : [scenario, ...tasks.flatMap((task) => task.scenario ?? [])]
  const queryFn = () =>
    Promise.all(
      scenarios.map(async (each) =>
        (await catalogOf(each)).map((tool) => ({ ...tool, writes: writesOutside(tool, each) })),
      ),
    )
  const { data = [] } = useQuery({ queryKey: ['catalogs', scenarios, agreed], queryFn }, queryClient)
  return {
    tools: data[0] ?? [],
    writers: [...new Set(data.flat().flatMap(({ name, writes }) => (writes ? name : [])))],
    isUnlisted: scenarios.some(({ servers }) =>
      Object.values(servers).some((server) => !agreed.includes(serverUse(server))),
    ),
  }
}

/** No scenario has this id. */
const COMMAND = ' command'

function AgentField({ draft, design }: { draft: ExperimentDraft; design: Design }) {
  const { show } = useExperimentLocation()
  const { editDraft } = useDraftEdits()
  const { entries, drafts } = useScenarios()
  const known = new Map([...entries.map(({ id, scenario }) => [id, scenario] as const), ...Object.entries(drafts)])
  const options = [
    [COMMAND, 'My own program…'] as const,
    ...[...known].map(([id, { name }]) => [id, drafts[id] ? `${name} (edited)` : name] as const),
  ]
  const isOwn = !design.command && !known.has(draft.scenarioId ?? '')
  function choose(scenarioId: string): void {
    const scenario = known.get(scenarioId) ?? Scenario.parse({})
    const next =
      scenarioId === COMMAND
        ? { ...draft, scenarioId: undefined, design: { ...design, scenario, command: [] } }
        : {
            ...draft,
            scenarioId,
            design: { ...design, scenario, command: undefined, scripted: undefined, caps: undefined },
          }
    // Switching would lose a scenario or a command that exists only in this draft, so the change goes to a copy of the draft.
    if (isOwn || design.command?.length) show({ draft: addDraft(next) })
    else editDraft(next)
  }
  return (
    <Select
      label="Agent"
      value={design.command ? COMMAND : isOwn ? '' : (draft.scenarioId ?? '')}
      options={isOwn ? [['', `${design.scenario.name} (this experiment's)`], ...options] : options}
      onChange={choose}
    />
  )
}

export function Editor({ id, draft }: { id: string; draft: ExperimentDraft }) {
  const { show } = useExperimentLocation()
  const { editDesign } = useDraftEdits()
  const design = useDesign(draft)
  const { tools, writers, isUnlisted } = useTools(design)
  const [allowed, setAllowed] = useState<string[]>([])
  // "Allow all" lapses when the servers or tools change, so that it never covers one that the person has not seen.
  const reach = JSON.stringify([serversOf(design), design.scenario.tools, writers])
  const [allAllowedIn, allowAllIn] = useState<string>()
  function allow(next: string[] | 'all'): void {
    allowAllIn(next === 'all' ? reach : undefined)
    setAllowed(next === 'all' ? writers : next)
  }
  const { error, attempt } = useAction()
  const { command } = design
  const { model } = design.scenario
  const field = bindChanges(design, editDesign)
  const hasServers = serversOf(design).length > 0
  const approve: string[] | 'all' = allAllowedIn === reach ? 'all' : allowed.filter((name) => writers.includes(name))
  const request = { experiment: design, approve }
  const isWritten = design.tasks.length > 0 && design.tasks.every(({ message }) => message.trim())
  const startsProgram = command ?? design.setup ?? design.tasks.find(({ expect }) => expect.some(({ run }) => run))
  const caller = useCaller()
  const listTools = () => callWithAccess('POST /api/experiments/estimate', { body: { kind: 'compare', request } })
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        <h2 className="mr-auto text-base font-semibold">Set up an experiment</h2>
        <SaveButton design={design} attempt={attempt} />
        <ConfirmButton
          icon={Trash2}
          label="Delete this draft"
          question="Delete this draft?"
          detail="Experiments that were run from it stay."
          verb="Delete"
          onConfirm={() => experimentDrafts.set(id, undefined)}
        />
      </div>
      {error && <Notice bad>{error}</Notice>}
      <div
        className={`grid gap-3 sm:grid-cols-2 ${command ? 'xl:grid-cols-[2fr_2fr_5rem_9.5rem]' : 'xl:grid-cols-[2fr_2fr_2fr_5rem_9.5rem]'}`}
      >
        <TextField
          label="Name"
          placeholder={nameOf({ ...design, name: undefined })}
          value={design.name ?? ''}
          onChange={(name) => editDesign({ name: name.trim() ? name : undefined })}
        />
        <AgentField draft={draft} design={design} />
        {!command && <DraftModel model={model} isOwn={draft.model !== undefined} />}
        <NumberField label="Repeats" whole min={1} max={1000} {...field('repeats')} />
        <LossField design={design} onChange={(acceptableLoss) => editDesign({ acceptableLoss })} />
      </div>
      {command && <CommandSection design={design} onChange={editDesign} />}
      <VariantsEditor design={design} tools={tools} />
      <TasksEditor design={design} tools={command ? null : tools.map(({ name }) => name)} />
      {isJudged(design) && (
        <Section title="Judge" aside="Its verdicts are marked as model-judged, and its cost is shown apart">
          <ModelField label="The model that judges" own={model} {...field('judge')} />
        </Section>
      )}
      {(writers.length > 0 || hasServers || (!command && design.setup)) && (
        <OutsideTools
          design={design}
          writers={writers}
          approve={approve}
          onApprove={allow}
          onChange={editDesign}
          onList={isUnlisted && !caller ? () => attempt(listTools) : undefined}
        />
      )}
      <div className="space-y-2.5 border-t pt-4">
        {command && <Notice>{REAL_TOOLS_WARNING}</Notice>}
        {caller && startsProgram ? (
          <RunElsewhere />
        ) : (
          <StartPanel
            kind="compare"
            label="Run the experiment"
            request={isWritten && command?.length !== 0 ? request : null}
            free={
              !isJudged(design) &&
              (command
                ? design.scripted !== undefined
                : design.variants.every((variant) => (variant.model ?? model).provider === 'scripted'))
            }
            onStarted={(started) => show({ id: started })}
          />
        )}
        {command?.length === 0 && <p className="text-muted">Give the command that starts your agent.</p>}
        {!isWritten && <p className="text-muted">Add a task, and give each a message.</p>}
      </div>
    </>
  )
}

import { Plus } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { documentsOf } from '@/components/api/documents'
import { useAction } from '@/components/api/use-action'
import { StartPanel } from '@/components/setup/experiment/start-panel'
import { openModelPicker, PickModelButton } from '@/components/setup/model/model-button'
import { BuildField } from '@/components/setup/servers/build-field'
import { usableCases } from '@/components/setup/trials/usable-cases'
import { experimentAddress } from '@/components/state/experiment-drafts'
import type { DraftCase } from '@/components/state/scenario/cases-store'
import { editScenario, useScenario, useScenarios } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { bindChanges } from '@/components/ui/fields/bind'
import { LinkButton } from '@/components/ui/button'
import { NumberField, Switch } from '@/components/ui/fields/fields'
import { FileButton, textOfFile } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { RemoveButton } from '@/components/ui/remove-button'
import { Section } from '@/components/ui/section'
import { plural } from '@/lib/base/format'
import { MOST_DISTRACTORS, SCRIPTED_SELECTION_WARNING, SelectionOptions } from '@/lib/experiments/selection/selection'
import { modelName } from '@/lib/scenario/model'
import { overrideOf } from '@/lib/scenario/tool'
import { buildVariant } from '@/lib/tools/config/build-variant'
import { readCatalog } from '@/lib/tools/config/catalog-file'

const DEFAULTS = SelectionOptions.parse({})

/** Kept by scenario id, so that extra models chosen for one scenario are not run, and billed, for another. */
const stored = documentsOf<SelectionOptions>('trial-options')

const toolsIn = async (file: File) =>
  readCatalog(await textOfFile(file)).map(({ name, description, parameters }) => ({ name, description, parameters }))

const Added = ({ name, onRemove }: { name: string; onRemove: () => void }) => (
  <div className="flex items-center justify-between gap-2">
    <span className="truncate">{name}</span>
    <RemoveButton label={`Leave out ${name}`} onClick={onRemove} />
  </div>
)

export function TrialOptions({ cases }: { cases: DraftCase[] }) {
  const router = useRouter()
  const scenario = useScenario()
  const id = useScenarios((state) => state.id)
  const options = { ...DEFAULTS, ...stored.useAll().get(id) }
  const set = (change: Partial<SelectionOptions>) =>
    stored.set(id, { ...(stored.all().get(id) ?? DEFAULTS), ...change })
  const { against, models, distractors, variants } = options
  const field = bindChanges(options, set)
  const catalog = usePreview().preview?.catalog ?? []
  const edited = catalog.filter((tool) => tool.original ?? overrideOf(scenario.overrides, tool).name).length
  const { error, attempt } = useAction()
  const addCatalog = async (file: File) =>
    set({ against: [...against, { name: file.name, tools: await toolsIn(file) }] })
  const addDistractors = async (file: File) => set({ distractors: await toolsIn(file) })
  const { cases: filled, problem } = usableCases(cases)
  const scripted = [scenario.model, ...models].map(({ provider }) => provider === 'scripted')
  return (
    <section aria-label="Set-up of the trial" className="shrink-0 bg-sunken p-3.5 max-xl:border-t xl:w-82 xl:border-l">
      <div className="top-3.5 space-y-4 xl:sticky">
        <Section title="Catalogs">
          {edited > 0 ? (
            <Switch
              label="Compare with the original"
              hint={`You have reworded ${plural(edited, 'tool')}.`}
              {...field('original')}
            />
          ) : (
            <p className="text-muted">Reword a tool, and the edit is compared with the original.</p>
          )}
          {against.map(({ name }, place) => (
            <Added key={place} name={name} onRemove={() => set({ against: against.toSpliced(place, 1) })} />
          ))}
          <FileButton small icon={Plus} accept=".json" onFiles={([file]) => attempt(() => addCatalog(file))}>
            Another catalog
          </FileButton>
          <BuildField
            own={scenario.servers}
            value={variants[0]?.servers}
            onChange={(servers) => set({ variants: servers ? [buildVariant(servers)] : [] })}
          />
        </Section>
        <Section title="Models">
          <LinkButton className="block max-w-full truncate" onClick={openModelPicker}>
            {modelName(scenario.model)}
          </LinkButton>
          {models.map((model, place) => (
            <Added key={place} name={modelName(model)} onRemove={() => set({ models: models.toSpliced(place, 1) })} />
          ))}
          <PickModelButton
            small
            icon={Plus}
            model={scenario.model}
            onPick={(model) => set({ models: [...models, model] })}
          >
            Another model
          </PickModelButton>
        </Section>
        <Section title="Conditions">
          <Switch
            label="Defer tools behind a search"
            hint="The scenario’s setting. A tool must be found before it can be picked."
            value={Boolean(scenario.defer)}
            onChange={(on) => editScenario({ defer: on || undefined })}
          />
          <Switch label="Shuffle the order of tools" {...field('shuffle')} />
          <div className="flex items-start gap-2 *:flex-1">
            <NumberField label="Samples a case" whole min={1} max={1000} {...field('samples')} />
            {typeof distractors === 'number' && (
              <NumberField
                label="Distractors"
                whole
                max={MOST_DISTRACTORS}
                value={distractors}
                onChange={(count) => set({ distractors: count })}
              />
            )}
            <NumberField label="Seed" whole max={1e9} {...field('seed')} />
          </div>
          {typeof distractors === 'number' ? (
            <FileButton small icon={Plus} accept=".json" onFiles={([file]) => attempt(() => addDistractors(file))}>
              Distractors from a catalog
            </FileButton>
          ) : (
            <Added name={plural(distractors.length, 'distractor')} onRemove={() => set({ distractors: 0 })} />
          )}
        </Section>
        {error && <Notice bad>{error}</Notice>}
        {problem && <Notice bad>{problem}</Notice>}
        <StartPanel
          kind="selection"
          label="Run the trial"
          request={filled.length > 0 && !problem ? { ...options, scenario, cases: filled } : null}
          free={scripted.every(Boolean)}
          onStarted={(started) => router.push(experimentAddress({ id: started }))}
        />
        {scripted.some(Boolean) && <Notice>{SCRIPTED_SELECTION_WARNING}</Notice>}
      </div>
    </section>
  )
}

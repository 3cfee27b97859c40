import { Play } from 'lucide-react'
import type { FormEvent } from 'react'
import { callWithAccess } from '@/components/api/call'
import { documentsOf } from '@/components/api/documents'
import { useAction } from '@/components/api/use-action'
import { RunProvider, useIsActive, useRunView } from '@/components/state/run/run-view'
import { currentScenario } from '@/components/state/scenario/scenario-store'
import { currentCatalog } from '@/components/state/scenario/use-preview'
import { useScenarioEntry } from '@/components/state/scenario/use-scenario-entry'
import { Button } from '@/components/ui/button'
import { Select, Switch, TextArea, TextField } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import type { ToolContract } from '@/lib/scenario/tool'
import { handCall } from '@/lib/tools/hand-call'
import { fieldsOf, type FormField, rawArgsFrom } from '@/lib/tools/schema/schema-form'
import { toolKeyOf } from '@/lib/tools/tool-names'
import { CallOutcome } from './call-outcome'

/** What was typed for a tool: each field's text, and the JSON while that is written instead. */
interface Typed {
  texts: Record<string, string>
  json?: string
}
const typedArguments = documentsOf<Record<string, Typed>>('call-arguments')

function ArgumentField({ field, ...control }: { field: FormField; value: string; onChange: (text: string) => void }) {
  const { name, required, description, type, choices, fallback } = field
  const label = required ? `${name} (required)` : name
  const shared = { ...control, label, hint: description }
  const empty = fallback === undefined ? undefined : `Default: ${JSON.stringify(fallback)}`
  if (choices) {
    const options = choices.map((json) => [json, json.replace(/^"(.*)"$/, '$1')] as const)
    return <Select {...shared} options={[['', empty ?? 'Not given'], ...options]} />
  }
  if (type === 'number' || type === 'integer') return <TextField {...shared} placeholder={empty ?? 'A number'} />
  const shape =
    type === 'array' ? 'A JSON list, such as ["a", "b"]' : type === 'object' ? 'A JSON object' : 'Text or JSON'
  return (
    <TextArea {...shared} code={type !== 'string'} placeholder={empty ?? (type === 'string' ? undefined : shape)} />
  )
}

function CallForm({ tool }: { tool: ToolContract }) {
  const { followRun } = useRunView()
  const all = fieldsOf(tool.parameters)
  const fields = all.filter(({ name }) => !Object.hasOwn(tool.identity, name))
  const [typed = { texts: {} }, setTyped] = useScenarioEntry(typedArguments, toolKeyOf(tool.source))
  const texts = new Map(Object.entries(typed.texts))
  const json = typed.json
  const setJson = (text: string | undefined) => setTyped({ ...typed, json: text })
  const { busy, error, attempt } = useAction()
  const isActive = useIsActive()
  const filled = () => rawArgsFrom(fields, texts)
  async function call(rawArgs: string): Promise<void> {
    const body = handCall(currentScenario(), currentCatalog(), tool, rawArgs)
    const { id } = await callWithAccess('POST /api/runs', { body })
    followRun(id, { adopt: false })
  }
  const submit = (event: FormEvent) => {
    event.preventDefault()
    attempt(() => call(json ?? filled()))
  }
  return (
    <form aria-label="Arguments" onSubmit={submit} className="min-w-0 space-y-3">
      {json !== undefined ? (
        <TextArea code rows={10} label="Arguments as JSON" value={json} onChange={setJson} />
      ) : (
        fields.map((field) => (
          <ArgumentField
            key={field.name}
            field={field}
            value={texts.get(field.name) ?? ''}
            onChange={(text) => setTyped({ texts: { ...typed.texts, [field.name]: text } })}
          />
        ))
      )}
      {json === undefined && fields.length === 0 && <p className="text-muted">There is nothing to fill in.</p>}
      {all.length > fields.length && (
        <p className="text-xs text-muted">
          The loop fills in {Object.keys(tool.identity).join(', ')} from the signed-in person.
        </p>
      )}
      {error && <Notice bad>{error}</Notice>}
      <div className="flex items-center justify-between gap-3">
        <Button type="submit" look="primary" icon={Play} disabled={busy || isActive}>
          Call
        </Button>
        <Switch
          label="Write JSON"
          value={json !== undefined}
          onChange={(on) => attempt(() => setJson(on ? filled() : undefined))}
        />
      </div>
    </form>
  )
}

export function CallTab({ tool }: { tool: ToolContract }) {
  const { kind } = tool.source
  if (kind === 'hand' || kind === 'agent')
    return (
      <p className="p-3.5 text-muted">
        {kind === 'hand' ? 'You are the one who answers this tool' : 'An agent needs a model to answer'}, so try it in a
        turn in the playground.
      </p>
    )
  return (
    <div className="grid max-w-6xl gap-x-8 gap-y-5 p-3.5 xl:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
      <RunProvider>
        <CallForm tool={tool} />
        <CallOutcome />
      </RunProvider>
    </div>
  )
}

import { useState } from 'react'
import { agreeTo, hold } from '@/components/api/access-store'
import { editScenario, useScenario } from '@/components/scenario/scenario-store'
import { currentCatalog } from '@/components/scenario/use-preview'
import { Select, TextArea, TextField } from '@/components/ui/fields'
import { toolUses } from '@/lib/scenarios/outside-uses'
import { draftOf, schemaOf } from '@/lib/tools/argument-rows'
import { keyOf, mapNames } from '@/lib/tools/tool-names'
import type { DefinedTool } from '@/lib/trace/setup/tool'
import { AgentTools } from './agent-tools'
import { AnswerFields } from './answer-fields'
import { answerFormOf, answerOf } from './answer-form'
import { ANSWERED_BY } from './contract-tab'
import { FormDialog } from './form-dialog'
import { SchemaEditor } from './schema-editor'
import { show } from './tools-store'

const KINDS = (['canned', 'hand', 'javascript', 'http', 'agent'] as const).map(
  (kind) => [kind, ANSWERED_BY[kind]] as const,
)

const TASK = { name: 'task', required: true, schema: { type: 'string', description: 'What the agent should do' } }

function checkName(name: string, before: string | undefined): void {
  if (!name) throw new Error('The tool has no name. Give it one, such as get_weather.')
  if (name === before) return
  if (/[/*]/.test(name))
    throw new Error(`The name "${name}" holds / or *, which stand for a server's tools. Leave them out.`)
  // A server's tool of the same name takes a prefix.
  const isTaken = currentCatalog().some(
    (tool) => keyOf(tool.source) === name || (tool.name === name && tool.source.name !== name),
  )
  if (isTaken) throw new Error(`Another tool is named "${name}". Choose another name.`)
}

export function ToolDialog({ editing }: { editing?: DefinedTool }) {
  const scenario = useScenario()
  const [name, setName] = useState(editing?.name ?? '')
  const [description, setDescription] = useState(editing?.description ?? '')
  const [draft, setDraft] = useState(() => draftOf(editing?.parameters ?? { type: 'object' }))
  const [form, setForm] = useState(() => answerFormOf(editing?.answer))
  const [overrides, setOverrides] = useState(scenario.overrides)

  const save = () => {
    const own = name.trim()
    checkName(own, editing?.name)
    const parameters = schemaOf(draft)
    const { answer, secrets } = answerOf(own, form)
    // A catalog's tool is read-only for as long as it does nothing.
    const effect = answer.kind === editing?.answer.kind || editing?.effect !== 'read-only' ? editing?.effect : undefined
    const tool = { ...editing, effect, name: own, description, parameters, answer }
    const tools = editing
      ? scenario.tools.map((other) => (other.name === editing.name ? tool : other))
      : [...scenario.tools, tool]
    const edited = { ...scenario, tools, overrides: answer.kind === 'agent' ? overrides : scenario.overrides }
    hold({ secrets })
    agreeTo(toolUses(tool))
    editScenario(mapNames(edited, (used) => (used === editing?.name ? own : used)))
    show({ tool: own })
  }
  const choose = (kind: typeof form.kind) => {
    setForm({ ...form, kind })
    if (kind === 'agent' && 'rows' in draft && draft.rows.length === 0) setDraft({ ...draft, rows: [TASK] })
  }
  const isReworded = editing && scenario.overrides[editing.name]?.description !== undefined
  return (
    <FormDialog
      title={editing ? `Edit ${editing.name}` : 'Write a tool'}
      verb={editing ? 'Save the tool' : 'Add the tool'}
      onSubmit={save}
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <TextField label="Name" placeholder="get_weather" value={name} onChange={setName} />
        <Select label="Answered by" value={form.kind} options={KINDS} onChange={choose} />
      </div>
      <TextArea
        label="Description"
        placeholder="What it does, when to use it, and what it returns"
        hint={isReworded && 'An override under Wording takes the place of this text.'}
        value={description}
        onChange={setDescription}
      />
      <SchemaEditor draft={draft} onChange={setDraft} />
      <AnswerFields form={form} onChange={setForm} />
      {form.kind === 'agent' && (
        <AgentTools
          self={editing?.name}
          tools={form.tools}
          overrides={overrides}
          onChange={(next) => {
            setForm({ ...form, tools: next.tools })
            setOverrides(next.overrides)
          }}
        />
      )}
    </FormDialog>
  )
}

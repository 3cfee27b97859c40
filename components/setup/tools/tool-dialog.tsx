import { agreeTo, setCredentials } from '@/components/api/access-store'
import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { currentCatalog } from '@/components/state/scenario/use-preview'
import { useNavigate } from '@/components/state/tools-store'
import { Select, TextArea, TextField } from '@/components/ui/fields/fields'
import type { DefinedTool } from '@/lib/scenario/tool'
import { toolUses } from '@/lib/tools/outside-uses'
import { schemaOfDraft } from '@/lib/tools/schema/argument-rows'
import { toolKeyOf, mapNames } from '@/lib/tools/tool-names'
import { AgentTools } from './agent-tools'
import { AnswerFields } from './answer-fields'
import { answerFromForm } from './answer-form'
import { ANSWERED_BY } from './contract-tab'
import { FormDialog } from './form-dialog'
import { SchemaEditor } from './schema-editor'
import { useToolForm } from './use-tool-form'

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
    (tool) => toolKeyOf(tool.source) === name || (tool.name === name && tool.source.name !== name),
  )
  if (isTaken) throw new Error(`Another tool is named "${name}". Choose another name.`)
}

export function ToolDialog({ editing }: { editing?: DefinedTool }) {
  const navigate = useNavigate()
  const scenario = useScenario()
  const { name, description, schema, answer: form, overrides, edit, forget } = useToolForm(editing)

  const save = () => {
    const own = name.trim()
    checkName(own, editing?.name)
    const parameters = schemaOfDraft(schema)
    const { answer, secrets } = answerFromForm(own, form)
    // A tool imported from a catalog counts as read-only until it is given an answer that acts.
    const effect = answer.kind === editing?.answer.kind || editing?.effect !== 'read-only' ? editing?.effect : undefined
    const tool = { ...editing, effect, name: own, description, parameters, answer }
    const tools = editing
      ? scenario.tools.map((other) => (other.name === editing.name ? tool : other))
      : [...scenario.tools, tool]
    const edited = { ...scenario, tools, overrides: answer.kind === 'agent' ? overrides : scenario.overrides }
    setCredentials({ secrets })
    agreeTo(toolUses(tool))
    editScenario(mapNames(edited, (used) => (used === editing?.name ? own : used)))
    navigate({ tool: own })
  }
  const choose = (kind: typeof form.kind) => {
    const needsTask = kind === 'agent' && 'rows' in schema && schema.rows.length === 0
    edit({ answer: { ...form, kind }, schema: needsTask ? { ...schema, rows: [TASK] } : schema })
  }
  const isReworded = editing && scenario.overrides[editing.name]?.description !== undefined
  return (
    <FormDialog
      title={editing ? `Edit ${editing.name}` : 'Write a tool'}
      verb={editing ? 'Save the tool' : 'Add the tool'}
      onSubmit={save}
      onDone={forget}
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <TextField label="Name" placeholder="get_weather" value={name} onChange={(text) => edit({ name: text })} />
        <Select label="Answered by" value={form.kind} options={KINDS} onChange={choose} />
      </div>
      <TextArea
        label="Description"
        placeholder="What it does, when to use it, and what it returns"
        hint={isReworded && 'An override under Wording takes the place of this text.'}
        value={description}
        onChange={(text) => edit({ description: text })}
      />
      <SchemaEditor draft={schema} onChange={(next) => edit({ schema: next })} />
      <AnswerFields form={form} onChange={(answer) => edit({ answer })} />
      {form.kind === 'agent' && (
        <AgentTools
          self={editing?.name}
          value={{ tools: form.tools, overrides }}
          onChange={(next) => edit({ answer: { ...form, tools: next.tools }, overrides: next.overrides })}
        />
      )}
    </FormDialog>
  )
}

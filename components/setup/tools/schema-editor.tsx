import { Plus } from 'lucide-react'
import { useAction } from '@/components/api/use-action'
import { bind } from '@/components/ui/fields/bind'
import { Button } from '@/components/ui/button'
import { CodeField } from '@/components/ui/fields/code-field'
import { type Bound, Select, Switch, TextField } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { RemoveButton } from '@/components/ui/remove-button'
import { Section } from '@/components/ui/section'
import { isJsonObject, type JsonObject } from '@/lib/base/content'
import { type ArgumentRow, draftOf, type SchemaDraft, schemaOfDraft } from '@/lib/tools/schema/argument-rows'
import { descriptionOf } from '@/lib/tools/schema/schema-form'

const TYPES: Record<string, JsonObject> = {
  Text: { type: 'string' },
  Number: { type: 'number' },
  'Whole number': { type: 'integer' },
  'True or false': { type: 'boolean' },
  'List of texts': { type: 'array', items: { type: 'string' } },
  Object: { type: 'object' },
}
const OTHER = 'As in the JSON'

function Row({ value: row, onChange, onRemove }: Bound<ArgumentRow> & { onRemove: () => void }) {
  const field = bind(row, onChange)
  const { description: _, ...shape } = isJsonObject(row.schema) ? row.schema : {}
  const description = descriptionOf(row.schema)
  const type = Object.keys(TYPES).find((name) => JSON.stringify(TYPES[name]) === JSON.stringify(shape)) ?? OTHER
  const write = (next: JsonObject, text: string) =>
    onChange({ ...row, schema: { ...next, ...(text && { description: text }) } })
  return (
    <>
      <TextField bare label="Argument name" placeholder="name" {...field('name')} />
      <Select
        bare
        label="Type"
        value={type}
        options={[...new Set([...Object.keys(TYPES), type])]}
        onChange={(name) => write(TYPES[name] ?? shape, description)}
      />
      <TextField
        bare
        label="Argument description"
        placeholder="What the model should put here"
        className="max-sm:col-span-2"
        value={description}
        onChange={(text) => write(shape, text)}
      />
      <Switch label="Required" {...field('required')} />
      <RemoveButton label="Remove this argument" className="justify-self-end" onClick={onRemove} />
    </>
  )
}

export function SchemaEditor({ draft, onChange }: { draft: SchemaDraft; onChange: (draft: SchemaDraft) => void }) {
  const { error, attempt } = useAction()
  const flip = () =>
    onChange('json' in draft ? draftOf(schemaOfDraft(draft)) : { json: JSON.stringify(schemaOfDraft(draft), null, 2) })
  return (
    <Section title="Arguments">
      {'json' in draft ? (
        <CodeField
          bare
          language="json"
          rows={10}
          label="Argument schema"
          value={draft.json}
          onChange={(json) => onChange({ json })}
        />
      ) : (
        draft.rows.map((row, index) => (
          <fieldset
            key={index}
            aria-label={`Argument ${index + 1}`}
            className="grid min-w-0 grid-cols-2 items-center gap-2 sm:grid-cols-[8rem_8.5rem_1fr_auto_auto]"
          >
            <Row
              value={row}
              onChange={(next) => onChange({ ...draft, rows: draft.rows.with(index, next) })}
              onRemove={() => onChange({ ...draft, rows: draft.rows.toSpliced(index, 1) })}
            />
          </fieldset>
        ))
      )}
      {error && <Notice bad>{error}</Notice>}
      <div className="flex items-center gap-3">
        {'rows' in draft && (
          <Button
            small
            icon={Plus}
            onClick={() =>
              onChange({ ...draft, rows: [...draft.rows, { name: '', required: true, schema: { type: 'string' } }] })
            }
          >
            Add an argument
          </Button>
        )}
        <Switch label="Write JSON Schema" value={'json' in draft} onChange={() => attempt(flip)} />
      </div>
    </Section>
  )
}

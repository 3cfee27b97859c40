import { Plus, X } from 'lucide-react'
import { Button } from '@/components/ui/button'
import { type Bound, NumberField, ParsedField, Select, TextField } from '@/components/ui/fields/fields'
import { useRemoval } from '@/components/ui/fields/list-editor'
import { JsonObject } from '@/lib/base/content-schema'
import { parseJson } from '@/lib/base/json-path'
import type { TaskCheck } from '@/lib/experiments/compare/design'
import { StopReason } from '@/lib/trace/events'
import { CommandField } from '@/components/setup/experiment/command-field'

const KINDS = [
  ['text', 'The answer says'],
  ['pattern', 'The answer matches'],
  ['number', 'The answer gives'],
  ['called', 'It calls'],
  ['notCalled', 'It never asks for'],
  ['stop', 'It stops as'],
  ['after', 'At the end, run'],
  ['exit', 'It exits with'],
  ['run', 'A command passes'],
  ['judge', 'A model judges'],
] as const
type Kind = (typeof KINDS)[number][0]

/** The tools of a scenario, or null for a command, whose tools are known only to itself. */
export type Tools = string[] | null

function blankOf(kind: Kind, [tool = '']: string[]): TaskCheck {
  if (kind === 'exit') return { exit: 0 }
  if (kind === 'run') return { run: [] }
  if (kind === 'number') return { number: 0 }
  if (kind === 'stop') return { stop: 'answered' }
  if (kind === 'after') return { after: { tool, args: {} } }
  return { [kind]: kind === 'called' || kind === 'notCalled' ? tool : '' }
}

function Value({ value: check, kind, tools, onChange }: Bound<TaskCheck> & { kind: Kind; tools: Tools }) {
  const { number, within, stop, after } = check
  const toolField = (value: string, choose: (tool: string) => void) =>
    tools ? (
      <Select bare label="Tool" value={value} options={[...new Set([...tools, value])]} onChange={choose} />
    ) : (
      <TextField bare label="Tool" placeholder="The tool’s name" value={value} onChange={choose} />
    )
  if (kind === 'exit')
    return (
      <NumberField
        bare
        label="Exit status"
        whole
        max={255}
        value={check.exit}
        onChange={(exit) => onChange({ exit })}
      />
    )
  if (kind === 'run')
    return (
      <CommandField
        bare
        label="Command to run"
        placeholder="npm test --prefix {dir}"
        value={check.run ?? []}
        onChange={(run) => onChange({ run })}
      />
    )
  if (kind === 'stop')
    return (
      <Select
        bare
        label="Stop reason"
        value={stop ?? 'answered'}
        options={StopReason.options}
        onChange={(next) => onChange({ stop: next })}
      />
    )
  if (kind === 'called' || kind === 'notCalled')
    return toolField(check[kind] ?? '', (tool) => onChange({ [kind]: tool }))
  if (kind === 'number')
    return (
      <>
        <NumberField
          bare
          label="Number"
          min={-Infinity}
          max={Infinity}
          value={number}
          onChange={(next) => onChange({ within, number: next })}
        />
        <NumberField
          bare
          label="Within"
          placeholder="± 0"
          value={within}
          onChange={(next) => onChange({ number, within: next })}
          onClear={() => onChange({ number })}
        />
      </>
    )
  if (kind !== 'after') {
    const label = { text: 'Text', pattern: 'Regular expression', judge: 'What a right answer does' }[kind]
    return (
      <TextField
        bare
        label={label}
        placeholder={label}
        value={check[kind] ?? ''}
        onChange={(text) => onChange({ [kind]: text })}
      />
    )
  }
  if (!after) return null
  const acceptArgs = (text: string) => {
    const args = JsonObject.safeParse(parseJson(text || '{}')).data
    return args ? onChange({ after: { ...after, args } }) : 'Enter a JSON object.'
  }
  return (
    <>
      {toolField(after.tool, (tool) => onChange({ after: { ...after, tool } }))}
      <ParsedField bare label="Arguments, as JSON" value={JSON.stringify(after.args)} accept={acceptArgs} />
      <TextField
        bare
        label="Its result matches"
        placeholder="Its result matches…"
        value={after.pattern ?? ''}
        onChange={(pattern) => onChange({ after: { ...after, pattern: pattern || undefined } })}
      />
    </>
  )
}

export function ChecksEditor({ value: checks, tools, onChange }: Bound<TaskCheck[]> & { tools: Tools }) {
  const { remove, keyAt } = useRemoval(checks, onChange)
  return (
    <div className="space-y-1.5">
      {checks.map((check, index) => {
        const [kind] = KINDS.find(([key]) => check[key] !== undefined) ?? KINDS[0]
        const replace = (next: TaskCheck) => onChange(checks.with(index, next))
        return (
          <fieldset key={keyAt(index)} aria-label={`check ${index + 1}`} className="flex min-w-0 items-start gap-1">
            <div className="flex min-w-0 flex-1 flex-wrap gap-1.5 *:grow *:basis-24">
              <Select
                bare
                label="Check"
                className="basis-full! sm:grow-0! sm:basis-44!"
                value={kind}
                options={KINDS.filter(([key]) => key === kind || key !== (tools ? 'exit' : 'after'))}
                onChange={(next) => replace(blankOf(next, tools ?? []))}
              />
              <Value value={check} kind={kind} tools={tools} onChange={replace} />
            </div>
            <Button look="quiet" icon={X} label="Remove this check" onClick={() => remove(index)} />
          </fieldset>
        )
      })}
      <Button small look="quiet" icon={Plus} onClick={() => onChange([...checks, { text: '' }])}>
        Add a check
      </Button>
    </div>
  )
}

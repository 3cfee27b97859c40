import { Plus, X } from 'lucide-react'
import { Button } from '@/components/ui/button'
import { type Bound, NumberField, Select, TextField } from '@/components/ui/fields/fields'
import { useRemoval } from '@/components/ui/fields/list-editor'
import type { TaskCheck } from '@/lib/experiments/compare/design'
import { StopReason } from '@/lib/trace/events'
import { CommandField } from '@/components/setup/experiment/command-field'
import { CallFields, MaxCallsFields, OrderFields, ToolField, type Tools } from './call-check-fields'

const KINDS = [
  ['text', 'The answer says'],
  ['pattern', 'The answer matches'],
  ['number', 'The answer gives'],
  ['called', 'It calls'],
  ['calledWith', 'It calls, with'],
  ['order', 'It calls, in order'],
  ['maxCalls', 'It calls at most'],
  ['notCalled', 'It never asks for'],
  ['stop', 'It stops as'],
  ['after', 'At the end, run'],
  ['exit', 'It exits with'],
  ['run', 'A command passes'],
  ['judge', 'A model judges'],
] as const
type Kind = (typeof KINDS)[number][0]

function blankOf(kind: Kind, [tool = '', second = tool]: string[]): TaskCheck {
  if (kind === 'exit') return { exit: 0 }
  if (kind === 'run') return { run: [] }
  if (kind === 'number') return { number: 0 }
  if (kind === 'stop') return { stop: 'answered' }
  if (kind === 'order') return { order: [tool, second] }
  if (kind === 'maxCalls') return { maxCalls: { count: 5 } }
  if (kind === 'calledWith') return { calledWith: { tool, args: {} } }
  if (kind === 'after') return { after: { tool, args: {} } }
  return { [kind]: kind === 'called' || kind === 'notCalled' ? tool : '' }
}

function Value({ value: check, kind, tools, onChange }: Bound<TaskCheck> & { kind: Kind; tools: Tools }) {
  const { number, within, stop, after } = check
  if (check.order) return <OrderFields tools={tools} value={check.order} onChange={(order) => onChange({ order })} />
  if (check.maxCalls)
    return <MaxCallsFields tools={tools} value={check.maxCalls} onChange={(maxCalls) => onChange({ maxCalls })} />
  if (check.calledWith)
    return <CallFields tools={tools} value={check.calledWith} onChange={(calledWith) => onChange({ calledWith })} />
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
    return <ToolField tools={tools} value={check[kind] ?? ''} onChange={(tool) => onChange({ [kind]: tool })} />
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
  if (kind === 'text' || kind === 'pattern' || kind === 'judge') {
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
  return (
    <>
      <CallFields tools={tools} value={after} onChange={(call) => onChange({ after: { ...after, ...call } })} />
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

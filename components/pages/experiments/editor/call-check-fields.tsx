import { Minus, Plus } from 'lucide-react'
import { Button } from '@/components/ui/button'
import { type Bound, NumberField, ParsedField, Select, TextField } from '@/components/ui/fields/fields'
import { JsonObject } from '@/lib/base/content-schema'
import { parseJson } from '@/lib/base/json-path'

/** The tools of a scenario, or null for a command, whose tools are known only to itself. */
export type Tools = string[] | null
type Props<Value> = Bound<Value> & { tools: Tools }

/** Fields wrap before they cut a tool's name. */
const WIDE = 'basis-40!'

/** With `any`, an empty value is allowed and has that name. */
export function ToolField({ tools, label = 'Tool', any, ...bound }: Props<string> & { label?: string; any?: string }) {
  if (!tools?.length) return <TextField bare label={label} placeholder={any ?? 'The tool’s name'} {...bound} />
  const names = [...new Set([...(any ? [''] : []), ...tools, bound.value])]
  return (
    <Select
      bare
      className={any ? undefined : WIDE}
      label={label}
      options={names.map((name) => [name, name || (any ?? '')] as const)}
      {...bound}
    />
  )
}

export function CallFields({ tools, value: { tool, args }, onChange }: Props<{ tool: string; args: JsonObject }>) {
  const accept = (text: string) => {
    const next = JsonObject.safeParse(parseJson(text || '{}')).data
    return next ? onChange({ tool, args: next }) : 'Enter a JSON object, such as {"path": "notes.txt"}.'
  }
  return (
    <>
      <ToolField tools={tools} value={tool} onChange={(next) => onChange({ tool: next, args })} />
      <ParsedField bare className={WIDE} label="Arguments, as JSON" value={JSON.stringify(args)} accept={accept} />
    </>
  )
}

export const OrderFields = ({ tools, value: order, onChange }: Props<string[]>) => (
  <>
    {order.map((tool, index) => (
      <ToolField
        key={index}
        label={`Tool ${index + 1}`}
        tools={tools}
        value={tool}
        onChange={(next) => onChange(order.with(index, next))}
      />
    ))}
    <div className="flex grow-0! basis-auto!">
      <Button
        look="quiet"
        icon={Plus}
        label="Add a tool to the order"
        onClick={() => onChange([...order, tools?.[0] ?? ''])}
      />
      {order.length > 2 && (
        <Button look="quiet" icon={Minus} label="Drop the last tool" onClick={() => onChange(order.slice(0, -1))} />
      )}
    </div>
  </>
)

export const MaxCallsFields = ({
  tools,
  value: { tool, count },
  onChange,
}: Props<{ tool?: string; count: number }>) => (
  <>
    <NumberField bare whole label="Most calls" value={count} onChange={(next) => onChange({ tool, count: next })} />
    <ToolField
      any="calls in all"
      tools={tools}
      value={tool ?? ''}
      onChange={(next) => onChange({ tool: next || undefined, count })}
    />
  </>
)

import { ListTree } from 'lucide-react'
import { useState } from 'react'
import { DialogButton } from '@/components/ui/dialog-button'
import { type Labelled, NumberField, ParsedField, Select } from '@/components/ui/fields/fields'
import { onDemand } from '@/components/ui/on-demand'
import { parsePolicy, type Policy, readPolicy } from '@/lib/policies/policy'
import { POLICY_WORDS } from './policy-words'

const PickDialog = onDemand(async () => (await import('./pick-dialog')).PickDialog)

const KINDS = (['full', 'compact', 'head', 'window', 'pick', 'mask'] as const).map(
  (kind) => [kind, POLICY_WORDS[kind].label] as const,
)

interface PolicyProps {
  label: string
  /** As in a scenario file, such as `window:1000`. Undefined only with `none`. */
  value: string | undefined
  onChange: (value: string | undefined) => void
  /** Offers having no policy, under this name. */
  none?: string
  /** Where `pick` finds a real result to choose fields from: this tool's, in this run or else a recent one. */
  tool?: string
  run?: string
}

export function PolicySelect({ value, onChange, none, ...field }: Omit<PolicyProps, 'tool' | 'run'> & Labelled) {
  const policy = value === undefined ? undefined : parsePolicy(value)
  function choose(kind: Policy['kind'] | ''): void {
    // A window as large as the default trim would page nothing, so only a window's size carries over.
    if (kind === 'head' && policy?.kind === 'window') onChange(`head:${policy.tokens}`)
    else onChange(kind ? POLICY_WORDS[kind].start : undefined)
  }
  return (
    <Select {...field} value={policy?.kind ?? ''} options={none ? [['', none], ...KINDS] : KINDS} onChange={choose} />
  )
}

type PickProps = Pick<PolicyProps, 'onChange' | 'tool' | 'run'> & { expression: string; bare?: boolean }

export function PickField({ expression, onChange, bare, ...sample }: PickProps) {
  // Choosing fields replaces whatever was half typed.
  const [choices, setChoices] = useState(0)
  function accept(text: string): string | void {
    const policy = readPolicy(`pick:${text || '@'}`)
    return typeof policy === 'string' ? `E${policy.slice(1)}.` : onChange(`pick:${text || '@'}`)
  }
  return (
    <div className="flex flex-wrap items-end gap-1.5">
      <ParsedField
        key={choices}
        bare={bare}
        label="JMESPath expression"
        className={`flex-1 ${bare ? '' : 'basis-48'} [&_input]:font-mono [&_input]:text-xs`}
        value={expression}
        accept={accept}
      />
      <DialogButton
        icon={ListTree}
        renderDialog={(close) => (
          <PickDialog
            {...sample}
            expression={expression}
            onClose={close}
            onUse={(chosen) => {
              setChoices(choices + 1)
              onChange(`pick:${chosen}`)
            }}
          />
        )}
      >
        Choose fields
      </DialogButton>
    </div>
  )
}

/** One observation policy: its kind, and its number or expression. */
export function PolicyEditor({ tool, run, ...props }: PolicyProps) {
  const { value, onChange } = props
  const policy = value === undefined ? undefined : parsePolicy(value)
  const count = { whole: true, min: 1, max: 1e9, onChange: (number: number) => onChange(`${policy?.kind}:${number}`) }
  return (
    <div className="space-y-2">
      <PolicySelect {...props} hint={policy && POLICY_WORDS[policy.kind].does} />
      {policy?.kind === 'head' && (
        <NumberField label="Most tokens in an observation" value={policy.tokens} {...count} />
      )}
      {policy?.kind === 'window' && <NumberField label="Tokens in a page" value={policy.tokens} {...count} />}
      {policy?.kind === 'mask' && (
        <NumberField label="Iterations before it is masked" value={policy.iterations} {...count} />
      )}
      {policy?.kind === 'pick' && <PickField expression={policy.expression} {...{ onChange, tool, run }} />}
    </div>
  )
}

import { CommandField } from '@/components/setup/experiment/command-field'
import { Button } from '@/components/ui/button'
import { Switch } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { Section } from '@/components/ui/section'
import type { Design } from '@/lib/experiments/compare/design'
import { isFresh, isIsolated, serversOf } from '@/lib/experiments/compare/fresh'

interface Props {
  design: Design
  /** The names of the tools that can change an outside system. */
  writers: string[]
  approve: string[] | 'all'
  onApprove: (approve: string[] | 'all') => void
  onChange: (change: Partial<Design>) => void
  /** Given while a server waits for the person's yes. */
  onList?: () => void
}

/** Which writes may run, and what keeps one attempt's writes from the next. */
export function OutsideTools({ design, writers, approve, onApprove, onChange, onList }: Props) {
  const servers = serversOf(design)
  const allowed = approve === 'all' ? writers : approve
  const isShared = servers.length === 0 || !servers.every((server) => isIsolated(design, server))
  return (
    <Section title="Tools that change outside systems">
      <div className="grid items-start gap-x-5 gap-y-3 sm:grid-cols-2">
        {servers.some((server) => 'command' in server) && (
          <Switch
            label="Fresh servers for each attempt"
            hint="Each starts its own, and gets a new folder. Write {dir} for it in a server’s arguments or variables."
            value={isFresh(design)}
            onChange={(fresh) => onChange({ fresh })}
          />
        )}
        <CommandField
          label="Run before each attempt"
          placeholder="cp -R fixtures/. {dir}"
          value={design.setup ?? []}
          onChange={(words) => onChange({ setup: words.length > 0 ? words : undefined })}
        />
      </div>
      <p className="text-muted">
        Calls that write are denied unless you allow them here. That holds for this experiment only, and no file can
        grant it.
      </p>
      {onList && <Button onClick={onList}>Connect and list the tools</Button>}
      <div className="flex flex-wrap gap-x-5 gap-y-1.5">
        {writers.length !== 1 && (
          <Switch label="Allow all" value={approve === 'all'} onChange={(on) => onApprove(on ? 'all' : [])} />
        )}
        {writers.map((name) => (
          <Switch
            key={name}
            label={`Allow ${name}`}
            value={allowed.includes(name)}
            onChange={(on) => onApprove(on ? [...allowed, name] : allowed.filter((other) => other !== name))}
          />
        ))}
      </div>
      {allowed.length > 0 && isShared && (
        <Notice>
          {isFresh(design)
            ? 'A server that is remote or has no {dir} keeps its data in one place, so an attempt may find what another wrote.'
            : 'All attempts share these tools’ state, so an attempt may find what another wrote.'}
        </Notice>
      )}
    </Section>
  )
}

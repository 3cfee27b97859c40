import { CommandField, EnvField } from '@/components/setup/experiment/command-field'
import { NumberField, TextField } from '@/components/ui/fields/fields'
import { Fold, Section } from '@/components/ui/section'
import { type Design, secondsOf } from '@/lib/experiments/compare/design'

/** What starts the person's own agent for each attempt. */
export function CommandSection({ design, onChange }: { design: Design; onChange: (change: Partial<Design>) => void }) {
  const { command = [], setup, env, cwd, caps } = design
  const capField = (key: 'iterations' | 'costUsd') => ({
    placeholder: 'none',
    value: caps?.[key],
    onChange: (value: number) => onChange({ caps: { ...caps, [key]: value } }),
    onClear: () => onChange({ caps: { ...caps, [key]: undefined } }),
  })
  return (
    <Section
      title="Your agent"
      aside={
        design.scripted
          ? `The scripted model answers it, as in “${design.scripted.name}”`
          : 'It runs behind the proxy, and needs no change'
      }
    >
      <CommandField
        label="Command"
        placeholder="python agent.py {message}"
        hint="No shell reads it. {message} is the task, as one argument, and {dir} is a new folder for each attempt. The answer is what it prints."
        value={command}
        onChange={(next) => onChange({ command: next })}
      />
      <Fold title="Set-up, variables and caps" open={Boolean(setup ?? env ?? cwd ?? caps)}>
        <div className="grid gap-3 sm:grid-cols-3">
          <CommandField
            label="Run before each attempt"
            placeholder="cp -R project/. {dir}"
            value={setup ?? []}
            onChange={(next) => onChange({ setup: next.length > 0 ? next : undefined })}
          />
          <EnvField
            label="Variables, beside the server’s own"
            value={env ?? {}}
            onChange={(next) => onChange({ env: Object.keys(next).length > 0 ? next : undefined })}
          />
          <TextField
            label="Folder"
            placeholder="Where Turnscope was started"
            value={cwd ?? ''}
            onChange={(next) => onChange({ cwd: next.trim() ? next : undefined })}
          />
          <NumberField
            label="Most seconds for an attempt"
            min={1}
            max={1_000_000}
            value={secondsOf(design)}
            onChange={(seconds) => onChange({ caps: { ...caps, seconds } })}
          />
          <NumberField label="Most model calls" whole min={1} {...capField('iterations')} />
          <NumberField label="Most cost ($)" unit="usd" min={0.000001} {...capField('costUsd')} />
        </div>
      </Fold>
    </Section>
  )
}

import { useMemo, useState } from 'react'
import { LinkButton } from '@/components/ui/button'
import { commandLines, patchLines, sourceLines } from '@/components/ui/content/code-lines'
import { CodeView } from '@/components/ui/content/code-view'
import { Facts } from '@/components/ui/content/facts'
import { JsonView } from '@/components/ui/content/json-view'
import { onDemand } from '@/components/ui/on-demand'
import { Scroller } from '@/components/ui/scroller'
import { type JsonObject, written } from '@/lib/base/content'
import { preview } from '@/lib/base/format'
import { argumentParts } from './argument-parts'

const DiffView = onDemand(async () => (await import('@/components/ui/content/diff-view')).DiffView)

const LINES = { command: commandLines, patch: patchLines, source: sourceLines }
const LABELS = { command: 'Command', patch: 'Patch', source: 'Code', edit: 'Edit' }

/** A call's arguments, with commands, edits and files shown as such. One press shows them as JSON. */
export function ArgumentsView({ args }: { args: JsonObject | null }) {
  const { parts, rest } = useMemo(() => argumentParts(args ?? {}), [args])
  const [asJson, setAsJson] = useState(false)
  if (parts.length === 0) return <JsonView value={args} />
  return (
    <>
      {asJson ? (
        <JsonView value={args} />
      ) : (
        <div className="space-y-1.5 text-xs">
          <Facts rows={Object.entries(rest).map(([name, value]) => [name, preview(written(value), 300)])} />
          {parts.map((part, index) => (
            <Scroller key={index} label={LABELS[part.kind]}>
              {part.kind === 'edit' ? <DiffView {...part} /> : <CodeView lines={LINES[part.kind](part.text)} />}
            </Scroller>
          ))}
        </div>
      )}
      <LinkButton onClick={() => setAsJson(!asJson)} className="min-h-6 text-xs text-muted">
        {asJson ? 'Show formatted' : 'Show as JSON'}
      </LinkButton>
    </>
  )
}

import { Chip } from '@/components/ui/chip'
import { DiffView } from '@/components/ui/content/diff-view'
import { Fold } from '@/components/ui/section'
import type { Json } from '@/lib/base/content'
import { preview } from '@/lib/base/format'
import type { CatalogChanges } from '@/lib/tools/mcp/status'

const MOST_OPEN = 3

const asText = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value, null, 2))

const Names = ({ verb, names }: { verb: 'added' | 'removed'; names: string[] }) =>
  names.length > 0 && (
    <p>
      <Chip tone={verb === 'added' ? 'good' : 'bad'}>{verb}</Chip>{' '}
      <code className="text-xs wrap-anywhere">{preview(names.join(', '), 2000)}</code>
    </p>
  )

export function CatalogChangesView({ changes: { added, removed, changed } }: { changes: CatalogChanges }) {
  if (added.length + removed.length + changed.length === 0)
    return <p className="text-muted">Its catalog is the same as before.</p>
  return (
    <section aria-label="What changed in its catalog" className="rounded-lg border px-2.5 py-1">
      <Fold open title="What changed in its catalog">
        <Names verb="added" names={added} />
        <Names verb="removed" names={removed} />
        {changed.map(({ name, fields }) => (
          <Fold
            key={name}
            open={changed.length <= MOST_OPEN}
            title={<code className="truncate text-xs">{name}</code>}
            aside={fields.map(({ field }) => field).join(', ')}
          >
            {fields.map(({ field, before, after }) => (
              <DiffView key={field} before={asText(before)} after={asText(after)} />
            ))}
          </Fold>
        ))}
      </Fold>
    </section>
  )
}

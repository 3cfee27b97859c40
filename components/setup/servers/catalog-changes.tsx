import { useMemo } from 'react'
import { Fold } from '@/components/ui/section'
import { catalogChangesOf, tallyChanges } from '@/lib/tools/diff/diff-catalogs'
import { SnapshotTool } from '@/lib/tools/diff/snapshot'
import type { CatalogChanges } from '@/lib/tools/mcp/status'
import { ChangeList } from './change-list'

/** One of the two listings, as far as they differ. A field that is equal in both is left empty. */
function sideOf({ added, removed, changed }: CatalogChanges, side: 'before' | 'after') {
  const tools = [...changed, ...(side === 'before' ? removed : added).map((name) => ({ name, fields: [] }))]
  return {
    tools: tools.map(({ name, fields }) => {
      const values = Object.fromEntries(fields.map((each) => [each.field, each[side] ?? undefined]))
      return SnapshotTool.parse({ name, description: '', inputSchema: {}, annotations: {}, ...values })
    }),
  }
}

/** What a server lists otherwise than it did the time before. */
export function CatalogChangesView({ changes: listed }: { changes: CatalogChanges }) {
  const changes = useMemo(
    () => catalogChangesOf(sideOf(listed, 'before'), sideOf(listed, 'after'), new Map()),
    [listed],
  )
  if (changes.length === 0) return <p className="text-muted">Its catalog is the same as before.</p>
  return (
    <section aria-label="What changed in its catalog" className="rounded-lg border px-2.5 py-1">
      <Fold open title="What changed in its catalog" aside={tallyChanges(changes)}>
        <ChangeList changes={changes} />
      </Fold>
    </section>
  )
}

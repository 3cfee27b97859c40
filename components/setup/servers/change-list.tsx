import { Chip, type Tone } from '@/components/ui/chip'
import { DiffView } from '@/components/ui/content/diff-view'
import { LongList } from '@/components/ui/long-list'
import { groupBy } from '@/lib/base/sum'
import type { CatalogChange, ChangeKind } from '@/lib/tools/diff/diff-catalogs'

const TONES: Record<ChangeKind, Tone> = { breaking: 'bad', wording: 'info', harmless: 'plain' }

/** A catalog's changes by tool. Tools with a breaking change come first. */
export const ChangeList = ({ changes }: { changes: CatalogChange[] }) => (
  <LongList label="Changes" items={[...groupBy(changes, ({ tool }) => tool)]} rowHeight={80}>
    {([tool, own], row) => (
      <li className="grid gap-x-3 gap-y-1 border-t py-2 sm:grid-cols-[11rem_minmax(0,1fr)]" {...row}>
        <code className="pt-0.5 text-xs font-semibold wrap-anywhere">{tool ?? 'The server'}</code>
        <div className="space-y-1.5">
          {own.map(({ kind, message, before, after }, place) => (
            <div key={place} className="space-y-1">
              <p className="flex items-start gap-2 wrap-anywhere">
                <Chip tone={TONES[kind]} className="w-16 text-center">
                  {kind}
                </Chip>{' '}
                {message}
              </p>
              {before !== undefined && after !== undefined && <DiffView before={before} after={after} />}
            </div>
          ))}
        </div>
      </li>
    )}
  </LongList>
)

import { useRunsView } from '@/components/state/run-filter'
import { Chip } from '@/components/ui/chip'
import { Notice } from '@/components/ui/notice'
import { plural } from '@/lib/base/format'
import { savingWords } from '@/lib/cost/advice/saving-words'
import { AdviceDetail } from './advice-detail'
import { useAdvice } from './use-advice'

/** The ranked list, and beside it the chosen item. */
export function AdviceTab() {
  const { data, error, stale } = useAdvice()
  const [{ advice: key }, setView] = useRunsView()
  if (error) return <Notice bad>{error}</Notice>
  if (!data) return <p className="p-3 text-muted">Adding up…</p>
  const chosen = data.items.find((item) => item.key === key) ?? data.items[0]
  const among = data.among && `the newest ${plural(data.among, 'run')}`
  if (!chosen)
    return (
      <p className="p-3 text-muted">
        Nothing to change was found in {among ?? 'these runs'}. Some patterns need more runs to show, so widen the
        filter or import more.
      </p>
    )
  return (
    <div aria-busy={stale} className="grid lg:h-full lg:grid-cols-2">
      <div className="min-h-0 min-w-0 overflow-auto p-1 max-lg:max-h-40">
        {among && <p className="px-2.5 py-1 text-xs text-muted">Found in {among}. The savings are theirs alone.</p>}
        <ol aria-label="Advice" className="grid grid-cols-[auto_minmax(0,1fr)_auto]">
          {data.items.map((item) => (
            <li key={item.key} className="col-span-full grid grid-cols-subgrid">
              <button
                type="button"
                aria-current={item === chosen}
                title={item.title}
                onClick={() => setView({ advice: item.key })}
                className="col-span-full grid min-h-7 grid-cols-subgrid items-center gap-2.5 rounded px-2.5 py-1 text-left -outline-offset-2 hover:bg-raised aria-[current=true]:bg-raised aria-[current=true]:font-medium"
              >
                <b className="text-right font-semibold tabular-nums">{savingWords(item)}</b>
                <span className="flex items-center gap-2.5">
                  <span className="line-clamp-2 flex-1 wrap-anywhere">{item.title.replaceAll('`', '')}</span>
                  {item.guess && <Chip>guess</Chip>}
                </span>
                <span className="text-right text-xs font-normal text-muted tabular-nums">
                  {plural(item.runCount, 'run')}
                </span>
              </button>
            </li>
          ))}
        </ol>
      </div>
      <AdviceDetail key={chosen.key} item={chosen} />
    </div>
  )
}

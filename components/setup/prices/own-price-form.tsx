import { type SubmitEvent, useState } from 'react'
import { ApiError, call } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { currentStatus, loadStatus, showStatus } from '@/components/state/prices/price-store'
import { usePriceOf } from '@/components/state/prices/use-prices'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import { type OwnPrice, type PriceTarget, targetKey } from '@/lib/cost/prices/own-price'
import { ratesWords } from '@/lib/cost/prices/price-words'
import { splitModelName } from '@/lib/scenario/model'
import { ModelChoice, Tariff } from '@/lib/scenario/model-schema'
import { type TariffDraft, TariffFields } from './tariff-fields'

const savedFor = (target: PriceTarget): OwnPrice | undefined =>
  currentStatus()?.own.find((each) => targetKey(each) === targetKey(target))

/** Nothing is saved until asked for, since stored runs keep the first price that they get. */
export function OwnPriceForm({ target }: { target: PriceTarget }) {
  // As last shown here, so that a change made elsewhere is never overwritten unseen.
  const [seen, setSeen] = useState(() => savedFor(target))
  const [typed, setTyped] = useState<TariffDraft>()
  const [done, setDone] = useState<string>()
  const { busy, error, attempt } = useAction()
  const { listed } = usePriceOf(
    ModelChoice.safeParse({ ...splitModelName(target.model), baseUrl: target.baseUrl }).data,
  )
  const { source: _, date: _date, ...fromList } = listed ?? {}
  const draft = typed ?? seen?.price ?? fromList
  const price = Tariff.safeParse(draft).data

  async function save(next: Tariff | null): Promise<void> {
    setDone(undefined)
    try {
      const body = { ...target, price: next, version: seen?.version ?? null }
      const change = await call('PUT /api/prices/own', { body })
      await showStatus(change)
      setSeen(savedFor(target))
      setTyped(undefined)
      setDone(change.message)
    } catch (failure) {
      if (!(failure instanceof ApiError) || failure.status !== 409) throw failure
      await loadStatus()
      const now = savedFor(target)
      setSeen(now)
      const state = now ? `It is now ${ratesWords(now.price)}.` : 'It was removed.'
      throw new Error(`${failure.message} ${state} Nothing was changed here. Try again to replace it.`, {
        cause: failure,
      })
    }
  }

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault()
    const isTyping = event.currentTarget.querySelector('[aria-invalid=true]')
    attempt(() => {
      if (isTyping) throw new Error('Correct the marked rate first.')
      if (!price) throw new Error('Enter the input and the output rate.')
      return save(price)
    })
  }

  return (
    <form aria-label={`Your price for ${target.model}`} className="space-y-3" onSubmit={submit}>
      <TariffFields draft={draft} price={price} listed={listed} onChange={setTyped} />
      <p className="text-xs text-muted">
        US dollars per million tokens. It applies to new calls, and to stored ones that have no price. A call that has a
        price keeps it.
      </p>
      {error && <Notice bad>{error}</Notice>}
      <div className="flex items-center gap-2">
        <p role="status" className="min-w-0 flex-1 text-xs wrap-anywhere">
          {!error && !typed && done}
        </p>
        {seen && (
          <Button disabled={busy} onClick={() => attempt(() => save(null))}>
            Remove
          </Button>
        )}
        <Button type="submit" look="primary" disabled={busy}>
          Save price
        </Button>
      </div>
    </form>
  )
}

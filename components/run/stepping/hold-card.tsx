import { Dialog } from '@/components/ui/dialog'
import { DialogButton } from '@/components/ui/dialog-button'
import { TextView } from '@/components/ui/content/text-view'
import { Notice } from '@/components/ui/notice'
import { Fold } from '@/components/ui/section'
import { ReplyForm } from '@/components/run/debugger/reply-form'
import type { Hold, HoldDetail, WrittenReply } from '@/lib/trace/hold'
import { HeldContext, HeldItems } from './held-context'

function HeldReply({ reply: { text, calls, error } }: { reply: NonNullable<HoldDetail['reply']> }) {
  return (
    <>
      {error && <Notice bad>{error}</Notice>}
      {text && <TextView exact text={text} />}
      {calls.map(({ name, rawArgs }, place) => (
        <Fold key={place} open title={<span className="min-w-0 wrap-anywhere">Asks for {name}</span>}>
          <TextView exact text={rawArgs} />
        </Fold>
      ))}
    </>
  )
}

interface HoldCardProps {
  hold: Hold
  detail: HoldDetail
  onReply: (reply: WrittenReply) => Promise<unknown>
}

/** What is new in a held exchange, and the ways to look closer or to answer it. */
export function HoldCard({ hold, detail, onReply }: HoldCardProps) {
  const { reply, items, tools } = detail
  const model = hold.model || 'the model'
  const title = reply ? `Reply from ${model}` : `About to be sent to ${model}`
  const context = <HeldContext hold={hold} detail={detail} />
  return (
    <section aria-label="Held exchange" className="space-y-2 rounded-lg border border-guard p-2.5">
      <h2 className="font-semibold wrap-anywhere">{title}</h2>
      <p className="text-xs wrap-anywhere text-muted">
        {hold.breakpoint} {reply ? 'Your agent does not have it yet.' : 'This is what is new in the request.'}
      </p>
      {hold.isClientAway && <Notice>Your agent has hung up. If it tries again in a moment, it takes up here.</Notice>}
      {reply ? <HeldReply reply={reply} /> : <HeldItems hold={hold} items={items.filter(({ isNew }) => isNew)} />}
      <div className="flex flex-wrap gap-1.5">
        <DialogButton
          small
          renderDialog={(close) => (
            <ReplyForm draftKey={`holds/${hold.id}`} tools={tools} initial={reply} onSend={onReply} onClose={close}>
              {context}
            </ReplyForm>
          )}
        >
          {reply ? 'Change the reply' : 'Answer for it'}
        </DialogButton>
        <DialogButton
          small
          renderDialog={(close) => (
            <Dialog wide title={reply ? `What ${model} was sent` : title} onClose={close}>
              <div className="-m-3.5">{context}</div>
            </Dialog>
          )}
        >
          Whole context
        </DialogButton>
      </div>
    </section>
  )
}

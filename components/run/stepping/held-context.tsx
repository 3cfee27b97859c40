import { LinkButton } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { JsonView } from '@/components/ui/content/json-view'
import { TextView } from '@/components/ui/content/text-view'
import { TextArea } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { Fold } from '@/components/ui/section'
import { plural } from '@/lib/base/format'
import type { HeldItem, Hold, HoldDetail } from '@/lib/trace/hold'
import { typedKey, useTyped } from './use-stepping'

/** Of a longer context, only the end is listed. */
const MOST_ITEMS = 200

function Observation({ hold, item, index }: { hold: Hold; item: HeldItem; index: number }) {
  const key = typedKey(hold, index)
  const text = useTyped((typed) => typed[key]) ?? item.text
  const type = (value?: string) => useTyped.setState({ [key]: value })
  const hint =
    text === item.text ? (
      'Edit it to change what the model is shown.'
    ) : (
      <>
        <Chip tone="warn">edited</Chip> It stays so in later requests.{' '}
        <LinkButton onClick={() => type()}>Undo</LinkButton>
      </>
    )
  return <TextArea bare code label={item.label} hint={hint} value={text} onChange={type} />
}

export function HeldItems({ hold, items }: { hold: Hold; items: HeldItem[] }) {
  const isEditable = hold.stage === 'request'
  return items.map((item, place) => (
    <Fold
      key={place}
      open={item.isNew || items.length <= 8}
      title={<span className="min-w-0 wrap-anywhere">{item.label}</span>}
    >
      {item.index !== undefined && isEditable ? (
        <Observation hold={hold} item={item} index={item.index} />
      ) : (
        <TextView exact text={item.text} />
      )}
    </Fold>
  ))
}

/** All that a held request gives the model. */
export function HeldContext({ hold, detail }: { hold: Hold; detail: HoldDetail }) {
  const { system, tools, items, isContinued } = detail
  return (
    <div className="space-y-1.5 p-3.5">
      {system && (
        <Fold open title="System prompt">
          <TextView exact text={system} />
        </Fold>
      )}
      {tools.length > 0 && (
        <Fold title={plural(tools.length, 'tool')}>
          <JsonView value={tools} />
        </Fold>
      )}
      {isContinued && <Notice>The provider keeps the earlier messages, and puts them before these.</Notice>}
      {items.length > MOST_ITEMS && <Notice>{plural(items.length - MOST_ITEMS, 'earlier message')} go too.</Notice>}
      <HeldItems hold={hold} items={items.slice(-MOST_ITEMS)} />
    </div>
  )
}

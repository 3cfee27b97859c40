import { Chip } from '@/components/ui/chip'
import { JsonView } from '@/components/ui/content/json-view'
import { TextView } from '@/components/ui/content/text-view'
import { Fold } from '@/components/ui/section'
import { formatCount } from '@/lib/base/format'
import type { ReplyPart } from '@/lib/trace/reply'

const DAMAGE = { cut: 'cut off', secret: 'a secret was removed', unrecorded: 'arguments not recorded' }

const PARTS_AT_ONCE = 100

function Part({ part }: { part: ReplyPart }) {
  if (part.type === 'text') return part.text && <TextView exact text={part.text} />
  if (part.type === 'reasoning')
    return (
      <Fold title="Reasoning" aside={part.meta && 'goes back with its signature'}>
        <TextView exact text={part.text} />
      </Fold>
    )
  return (
    <div className="space-y-1">
      <TextView exact text={`${part.name}(${part.rawArgs})`} />
      {part.type === 'hosted' && <JsonView value={part.result} />}
      {part.type === 'call' && part.damage && (
        <Chip tone={part.damage === 'unrecorded' ? 'plain' : 'bad'}>{DAMAGE[part.damage]}</Chip>
      )}
    </div>
  )
}

/** What a model wrote, exactly. */
export const ReplyParts = ({ parts }: { parts: readonly ReplyPart[] }) => (
  <>
    {parts.slice(0, PARTS_AT_ONCE).map((part, index) => (
      <Part key={index} part={part} />
    ))}
    {parts.length > PARTS_AT_ONCE && (
      <Fold title={`${formatCount(parts.length - PARTS_AT_ONCE)} more`}>
        <ReplyParts parts={parts.slice(PARTS_AT_ONCE)} />
      </Fold>
    )}
  </>
)

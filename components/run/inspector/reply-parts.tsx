import { Chip } from '@/components/ui/chip'
import { JsonView } from '@/components/ui/content/json-view'
import { TextView } from '@/components/ui/content/text-view'
import { Fold } from '@/components/ui/section'
import type { ReplyPart } from '@/lib/trace/reply'

const DAMAGE = { cut: 'cut off', secret: 'a secret was removed', unrecorded: 'arguments not recorded' }

/** What a model wrote, exactly. */
export const ReplyParts = ({ parts }: { parts: readonly ReplyPart[] }) =>
  parts.map((part, index) => {
    if (part.type === 'text') return part.text && <TextView key={index} exact text={part.text} />
    if (part.type === 'reasoning')
      return (
        <Fold key={index} title="Reasoning" aside={part.meta && 'goes back with its signature'}>
          <TextView exact text={part.text} />
        </Fold>
      )
    return (
      <div key={index} className="space-y-1">
        <TextView exact text={`${part.name}(${part.rawArgs})`} />
        {part.type === 'hosted' && <JsonView value={part.result} />}
        {part.type === 'call' && part.damage && (
          <Chip tone={part.damage === 'unrecorded' ? 'plain' : 'bad'}>{DAMAGE[part.damage]}</Chip>
        )}
      </div>
    )
  })

import { Fold } from '@/components/ui/section'
import type { Content } from '@/lib/base/content'
import { JsonView } from './json-view'
import { TextView } from './text-view'

/** Formats that are pixels and nothing else. */
const PLAIN_IMAGE = /^image\/(png|jpeg|gif|webp)$/

export function ContentView({ content, exact }: { content: Content; exact?: boolean }) {
  if (content.length === 0) return <p className="text-muted">Nothing.</p>
  return content.map((part, index) => {
    if (part.type === 'text') return <TextView key={index} text={part.text} exact={exact} />
    if (part.type === 'opaque')
      return (
        <Fold key={index} title={part.label} aside="not sent to the model">
          <JsonView value={part.value} />
        </Fold>
      )
    return PLAIN_IMAGE.test(part.mediaType) && part.base64 ? (
      <img
        key={index}
        alt="What the tool returned"
        src={`data:${part.mediaType};base64,${part.base64}`}
        className="max-h-80 rounded-lg border"
      />
    ) : (
      <p key={index} className="text-muted">
        An image ({part.mediaType}).
      </p>
    )
  })
}

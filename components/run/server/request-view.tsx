import { ContentView } from '@/components/ui/content/content-view'
import { textContent } from '@/lib/base/content'
import type { ServerQuestion } from '@/lib/trace/server-message'

const hostOf = (link: string) => (URL.canParse(link) ? new URL(link).host : link)

/** What a server asked, as text. A link is never fetched, and is not one that can be clicked. */
export function RequestView({ request }: { request: ServerQuestion }) {
  if (request.kind === 'sampling') {
    const system = request.system ? [{ role: 'system', content: textContent(request.system) }] : []
    return (
      <div className="max-h-[38vh] space-y-1.5 overflow-auto">
        {[...system, ...request.messages].map(({ role, content }, index) => (
          <div key={index} className="space-y-1">
            <p className="eyebrow">{role}</p>
            <ContentView exact content={content} />
          </div>
        ))}
      </div>
    )
  }
  return (
    <>
      <p className="wrap-anywhere whitespace-pre-wrap">{request.message}</p>
      {request.kind === 'link' && (
        <>
          <p className="code-box wrap-anywhere">{request.link}</p>
          <p className="wrap-anywhere">
            It leads to <b className="font-semibold">{hostOf(request.link)}</b>.
          </p>
        </>
      )}
    </>
  )
}

import type { Element, ElementContent, Root } from 'hast'
import { memo, type ReactNode, useDeferredValue } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { PlainAnswer } from './plain-answer'

interface Span {
  start: number
  end: number
}

/** Wraps the spans of the source in `mark` elements, wherever their text came through parsing unchanged. */
function markSpans(parent: Root | Element, source: string, spans: readonly Span[]): void {
  parent.children = parent.children.flatMap((child): ElementContent[] => {
    if (child.type === 'doctype') return []
    if (child.type === 'element' && child.tagName !== 'a') markSpans(child, source, spans)
    const from = child.position?.start.offset
    if (child.type !== 'text' || from === undefined) return [child]
    const pieces: ElementContent[] = []
    let done = 0
    for (const [index, { start, end }] of spans.entries()) {
      const value = source.slice(start, end)
      if (start - from < done || !child.value.startsWith(value, start - from)) continue
      pieces.push(
        { type: 'text', value: child.value.slice(done, start - from) },
        { type: 'element', tagName: 'mark', properties: { id: String(index) }, children: [{ type: 'text', value }] },
      )
      done = end - from
    }
    return [...pieces, { type: 'text', value: child.value.slice(done) }]
  })
}

/** A model's text stays text: no HTML, no images, and only web links, which show where they go. */
const SAFE: Components = {
  a: ({ href = '', children }) =>
    /^https?:\/\//i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
        {children}
      </a>
    ) : (
      children
    ),
  img: ({ alt }) => <span className="text-muted">[image{alt && `: ${alt}`}]</span>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  h1: 'h3',
  h2: 'h3',
}

interface MarkdownProps {
  text: string
  spans: readonly Span[]
  renderSpan: (index: number, text: ReactNode) => ReactNode
}

const Parsed = memo(({ text, spans, renderSpan }: MarkdownProps) => {
  const components: Components = { ...SAFE, mark: ({ id, children }) => renderSpan(Number(id), children) }
  return (
    <div className="markdown">
      <ReactMarkdown
        remarkPlugins={[remarkGfm]}
        rehypePlugins={[() => (tree: Root) => markSpans(tree, text, spans)]}
        components={components}
      >
        {text}
      </ReactMarkdown>
    </div>
  )
})

/** Parsing is deferred, so that React lets the page answer between one text of a long chat and the next. */
export function Markdown(props: MarkdownProps) {
  const deferred = useDeferredValue<MarkdownProps | null>(props, null)
  return deferred ? <Parsed {...deferred} /> : <PlainAnswer text={props.text} />
}

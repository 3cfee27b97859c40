import { ArrowLeft, ArrowRight } from 'lucide-react'
import { useMemo, useState } from 'react'
import { Button, LinkButton } from '@/components/ui/button'
import { formatCount } from '@/lib/base/format'
import { parseJson } from '@/lib/base/json-path'
import { codeIn } from './code-lines'
import { CodeView } from './code-view'
import { JsonView } from './json-view'

const WINDOW_CHARS = 8000
const MOST_PARSED_CHARS = 1_000_000

/** Undefined unless the text is a JSON object or list whose numbers all survive parsing. */
function jsonIn(text: string): unknown {
  if (text.length > MOST_PARSED_CHARS || !/^\s*[[{]/.test(text) || /[:,[]\s*-?\d{16}/.test(text)) return undefined
  return parseJson(text)
}

function Windows({ text }: { text: string }) {
  const [page, setPage] = useState(0)
  const pages = Math.ceil(text.length / WINDOW_CHARS)
  // A window does not begin in the middle of a character.
  const edge = (index: number) =>
    index * WINDOW_CHARS + (/[\udc00-\udfff]/.test(text.charAt(index * WINDOW_CHARS)) ? 1 : 0)
  return (
    <>
      {pages > 1 && (
        <div className="flex items-center gap-1.5 text-xs whitespace-nowrap text-muted">
          <Button
            small
            icon={ArrowLeft}
            label="Previous window"
            disabled={page === 0}
            onClick={() => setPage(page - 1)}
          />
          <Button
            small
            icon={ArrowRight}
            label="Next window"
            disabled={page === pages - 1}
            onClick={() => setPage(page + 1)}
          />
          <input
            type="range"
            aria-label="Window"
            min={0}
            max={pages - 1}
            value={page}
            onChange={(event) => setPage(event.target.valueAsNumber)}
            className="min-w-0 flex-1"
          />
          {formatCount(page + 1)} of {formatCount(pages)}
        </div>
      )}
      <pre className="code-box">
        {text.slice(edge(page), edge(page + 1)) || <span className="text-muted">(empty)</span>}
      </pre>
    </>
  )
}

/** Any amount of text, a window at a time. Unless `exact`, JSON is shown as a tree and a diff or a numbered file as code, and one click switches. */
export function TextView({ text, exact = false }: { text: string; exact?: boolean }) {
  const json = useMemo(() => jsonIn(text), [text])
  const code = useMemo(() => (exact || text.length > MOST_PARSED_CHARS ? undefined : codeIn(text)), [exact, text])
  const formatted = json === undefined ? code && <CodeView lines={code} /> : <JsonView value={json} />
  const [asText, setAsText] = useState(exact)
  return (
    <div className="space-y-1">
      {!formatted || asText ? <Windows text={text} /> : formatted}
      {formatted && !exact && (
        <LinkButton onClick={() => setAsText(!asText)} className="min-h-6 text-xs text-muted">
          {asText ? `Show as ${json === undefined ? 'code' : 'a tree'}` : 'Show the exact text'}
        </LinkButton>
      )}
    </div>
  )
}

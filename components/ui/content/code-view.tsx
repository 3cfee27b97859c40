import { useState } from 'react'
import { LinkButton } from '@/components/ui/button'
import { formatCount } from '@/lib/base/format'
import { useColouredLines } from './use-coloured-lines'

const PAGE = 300
const MOST_LINE_CHARS = 2000
const LOOKS = { added: 'bg-good/10', removed: 'bg-bad/10', heading: 'font-semibold text-call' }

export interface CodeLine {
  /** A line's number, a diff's sign or a prompt. It is left out of what is copied. */
  margin: string
  text: string
  look?: keyof typeof LOOKS
}

/** Lines of code, of a diff or of a command, a page at a time. */
export function CodeView({ lines }: { lines: CodeLine[] }) {
  const [count, setCount] = useState(PAGE)
  const shown = lines.slice(0, count).map(({ text, ...line }) => ({
    ...line,
    text: text.length > MOST_LINE_CHARS ? `${text.slice(0, MOST_LINE_CHARS)}…` : text,
  }))
  const coloured = useColouredLines(shown.map(({ text, look }) => (look === 'heading' ? '' : text)).join('\n'))
  return (
    <div className="code-box grid grid-cols-[auto_minmax(0,1fr)] px-0 [tab-size:2]">
      {shown.map(({ margin, text, look }, index) => (
        <div key={index} className={`col-span-2 grid grid-cols-subgrid px-2 ${look ? LOOKS[look] : ''}`}>
          <span className="text-right whitespace-pre text-muted select-none">{margin} </span>
          <span>
            {coloured?.[index]?.length
              ? coloured[index].map((part, place) => (
                  <span key={place} className={part.classes}>
                    {part.text}
                  </span>
                ))
              : text}
          </span>
        </div>
      ))}
      {lines.length > count && (
        <LinkButton className="col-span-2 px-2 text-left font-sans text-muted" onClick={() => setCount(count * 4)}>
          {formatCount(lines.length - count)} more lines
        </LinkButton>
      )}
    </div>
  )
}

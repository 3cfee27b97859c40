import { ChevronRight } from 'lucide-react'
import { type ComponentProps, useState } from 'react'
import { LinkButton } from '@/components/ui/button'
import { formatCount, plural } from '@/lib/base/format'

const PAGE = 100
const STRING_PAGE = 4000
/** Levels that start open, and the most entries that a deeper level may have and still do so. */
const OPEN_DEPTH = 6
const OPEN_ENTRIES = 24

const More = (button: ComponentProps<'button'>) => <LinkButton className="font-sans text-muted" {...button} />

function Text({ value }: { value: string }) {
  const [length, setLength] = useState(STRING_PAGE)
  return (
    <span className="text-observe">
      "{value.slice(0, length)}
      {value.length > length && (
        <More onClick={() => setLength(length * 4)}>… {formatCount(value.length - length)} more characters</More>
      )}
      "
    </span>
  )
}

interface EntryProps {
  name?: string
  value: unknown
  depth: number
}

function Branch({ name, value, depth }: EntryProps & { value: object }) {
  const isList = Array.isArray(value)
  const size = isList ? value.length : Object.keys(value).length
  const [open, setOpen] = useState(depth === 0 || (depth < OPEN_DEPTH && size <= OPEN_ENTRIES))
  const [count, setCount] = useState(PAGE)
  const [start, end] = isList ? '[]' : '{}'
  const label = name !== undefined && <span className="text-decide">{name}: </span>
  if (size === 0)
    return (
      <div>
        {label}
        {start}
        {end}
      </div>
    )
  const entries: [string, unknown][] = open
    ? Object.entries(isList ? value.slice(0, count) : value).slice(0, count)
    : []
  return (
    <div>
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)} className="-ml-3 text-left">
        <ChevronRight size={11} className={`mr-px inline text-muted ${open ? 'rotate-90' : ''}`} />
        {label}
        {start}
        {!open && (
          <span className="text-muted">
            {' '}
            {plural(size, isList ? 'item' : 'key')} {end}
          </span>
        )}
      </button>
      {open && (
        <>
          <div className="pl-3">
            {entries.map(([key, child]) => (
              <Entry
                key={key}
                name={isList ? undefined : key}
                value={child}
                depth={depth + (size > OPEN_ENTRIES ? OPEN_DEPTH : 1)}
              />
            ))}
            {size > count && <More onClick={() => setCount(count + PAGE)}>{formatCount(size - count)} more</More>}
          </div>
          {end}
        </>
      )}
    </div>
  )
}

function Entry({ name, value, depth }: EntryProps) {
  if (value === undefined) return null
  if (typeof value === 'object' && value !== null) return <Branch name={name} value={value} depth={depth} />
  return (
    <div>
      {name !== undefined && <span className="text-decide">{name}: </span>}
      {typeof value === 'string' ? <Text value={value} /> : <span className="text-call">{JSON.stringify(value)}</span>}
    </div>
  )
}

/** Folded and highlighted. Only what is open is rendered, a page at a time. */
export const JsonView = ({ value }: { value: unknown }) => (
  <div className="code-box pl-4.5">
    <Entry value={value} depth={0} />
  </div>
)

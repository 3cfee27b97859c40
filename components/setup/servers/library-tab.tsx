import clsx from 'clsx'
import { RefreshCw } from 'lucide-react'
import { useState } from 'react'
import { currentAccess } from '@/components/api/access-store'
import { refetch, useApi } from '@/components/api/queries'
import { Button } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { TextField } from '@/components/ui/fields/fields'
import { Pending } from '@/components/ui/notice'
import { formatCount } from '@/lib/base/format'
import type { McpServer } from '@/lib/scenario/tool'
import type { LibraryItem } from '@/lib/tools/mcp/library'
import type { McpStatus } from '@/lib/tools/mcp/status'
import { LibraryItemView } from './library-item'
import { Nothing } from './server-output'

const MOST_SHOWN = 200

const keyOf = ({ kind, id }: LibraryItem) => `${kind} ${id}`

interface LibraryProps {
  list: 'resources' | 'prompts'
  status: McpStatus
  server: McpServer
}

function Library({ list, status: { name }, server }: LibraryProps) {
  const [search, setSearch] = useState('')
  const [chosen, setChosen] = useState<string>()
  const { data, error } = useApi('POST /api/servers/library', { body: { name, server, list, access: currentAccess() } })
  const again = (
    <Button
      icon={RefreshCw}
      label={`List the ${list} again`}
      onClick={() => void refetch('POST /api/servers/library')}
    />
  )
  if (error || !data?.items.length)
    return (
      <div className="flex items-center gap-3 p-3.5">
        {error || !data ? (
          <Pending error={error}>Asking the server…</Pending>
        ) : (
          <p className="text-muted">This server lists no {list}.</p>
        )}
        {(error || data) && again}
      </div>
    )
  const words = search.trim().toLowerCase()
  const found = data.items.filter(({ id, title }) => `${id} ${title}`.toLowerCase().includes(words))
  const item = data.items.find((other) => keyOf(other) === chosen)
  return (
    <div className="grid gap-x-6 gap-y-3 p-3.5 lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
      <div className="space-y-2">
        <div className="flex gap-1">
          <TextField
            bare
            type="search"
            label={`Search the ${list}`}
            placeholder={`Search the ${list}`}
            className="flex-1"
            value={search}
            onChange={setSearch}
          />
          {again}
        </div>
        <ul aria-label={`The server's ${list}`} className="max-h-[60vh] overflow-auto">
          {found.slice(0, MOST_SHOWN).map((each, index) => (
            <li key={`${index} ${each.id}`}>
              <button
                type="button"
                aria-current={each === item}
                className={clsx('w-full rounded-md px-2 py-1 text-left hover:bg-raised', each === item && 'bg-raised')}
                onClick={() => setChosen(keyOf(each))}
              >
                <span className="flex items-center gap-2">
                  <span className="truncate font-medium">{each.title}</span>
                  {each.kind === 'template' && <Chip tone="info">template</Chip>}
                </span>
                {each.id !== each.title && (
                  <span className="block truncate font-mono text-xs text-muted">{each.id}</span>
                )}
              </button>
            </li>
          ))}
        </ul>
        {found.length === 0 && <p className="text-muted">None matches. Search for other words.</p>}
        {found.length > MOST_SHOWN && (
          <p className="text-xs text-muted">
            The first {MOST_SHOWN} of {formatCount(found.length)}. Search for the others.
          </p>
        )}
      </div>
      {item ? (
        <LibraryItemView key={chosen} name={name} server={server} item={item} />
      ) : (
        <p className="text-muted">Choose one to see what the server returns. No model is sent {list}.</p>
      )}
    </div>
  )
}

export const LibraryTab = (props: LibraryProps) =>
  props.status.transport && props.status.state !== 'idle' ? (
    <Library key={props.list} {...props} />
  ) : (
    <Nothing>{`A server lists its ${props.list} once it is connected.`}</Nothing>
  )

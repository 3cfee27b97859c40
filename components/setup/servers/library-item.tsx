import { useId, useState } from 'react'
import { currentAccess } from '@/components/api/access-store'
import { useApi } from '@/components/api/queries'
import { Button } from '@/components/ui/button'
import { ContentView } from '@/components/ui/content/content-view'
import { TextField } from '@/components/ui/fields/fields'
import { Pending } from '@/components/ui/notice'
import type { McpServer } from '@/lib/scenario/tool'
import type { LibraryItem } from '@/lib/tools/mcp/library'

type Values = Record<string, string>

const filled = (values: Values): Values => Object.fromEntries(Object.entries(values).filter(([, text]) => text))

/** One resource, template or prompt, and what the server returns for it. One with no arguments is opened at once. */
export function LibraryItemView({ name, server, item }: { name: string; server: McpServer; item: LibraryItem }) {
  const { kind, id, title, description } = item
  const suggestionsId = useId()
  const [values, setValues] = useState<Values>({})
  const [focused, setFocused] = useState<string>()
  const [opened, setOpened] = useState(item.arguments.length === 0 ? { values, count: 0 } : undefined)
  const about = (given: Values) => ({
    name,
    server,
    access: currentAccess(),
    item: { kind, id, values: filled(given) },
  })
  const { data, error } = useApi('POST /api/servers/library/open', opened ? { body: about(opened.values) } : null, {
    dependsOn: [opened?.count],
  })
  const suggestions = useApi(
    'POST /api/servers/library/complete',
    focused === undefined ? null : { body: { ...about(values), argument: focused } },
    { debounceMs: 200 },
  )
  return (
    <section aria-label={title} className="min-w-0 space-y-3">
      <div>
        <h3 className="font-semibold wrap-anywhere">{title}</h3>
        {description && <p className="wrap-anywhere whitespace-pre-wrap text-muted">{description}</p>}
      </div>
      <form
        className="space-y-2.5"
        onSubmit={(event) => {
          event.preventDefault()
          setOpened({ values, count: (opened?.count ?? 0) + 1 })
        }}
      >
        {item.arguments.map((argument) => (
          <TextField
            key={argument.name}
            label={argument.required ? `${argument.name} (required)` : argument.name}
            hint={argument.description}
            required={argument.required}
            list={suggestionsId}
            value={Object.hasOwn(values, argument.name) ? (values[argument.name] ?? '') : ''}
            onFocus={() => setFocused(argument.name)}
            onChange={(text) => setValues({ ...values, [argument.name]: text })}
          />
        ))}
        <datalist id={suggestionsId}>
          {[...new Set(suggestions.data?.values)].map((value) => (
            <option key={value}>{value}</option>
          ))}
        </datalist>
        <Button small type="submit" look={opened ? 'plain' : 'primary'}>
          {kind === 'prompt' ? 'Get the prompt' : 'Read'}
          {opened?.values === values && ' again'}
        </Button>
      </form>
      {opened && (error || !data) && <Pending error={error}>Asking the server…</Pending>}
      {data?.parts.length === 0 && <p className="text-muted">The server returned nothing.</p>}
      {data?.parts.map(({ label, mediaType, content }, index) => (
        <div key={index} className="space-y-1.5">
          <p className="flex justify-between gap-3 text-xs text-muted">
            <span className="font-mono wrap-anywhere">{label}</span>
            <span className="shrink-0">{mediaType}</span>
          </p>
          <ContentView content={content} />
        </div>
      ))}
    </section>
  )
}

import type { ReactNode } from 'react'
import { useAction } from '@/components/api/use-action'
import { bind } from '@/components/ui/fields/bind'
import { Dialog } from '@/components/ui/dialog'
import { TextArea, TextField } from '@/components/ui/fields/fields'
import { ListEditor } from '@/components/ui/fields/list-editor'
import { Notice } from '@/components/ui/notice'
import { Section } from '@/components/ui/section'
import { useUnsent } from '@/components/ui/fields/use-unsent'
import { isJsonObject } from '@/lib/base/content'
import { propertiesOf } from '@/lib/tools/catalog'
import { isRequired } from '@/lib/tools/schema/schema-form'
import type { HoldDetail, WrittenReply } from '@/lib/trace/hold'

const BLANKS: Partial<Record<string, unknown>> = { number: 0, integer: 0, boolean: false, array: [], object: {} }

/** A call with its required arguments left to fill in. */
function callTo({ name, parameters }: HoldDetail['tools'][number]) {
  const args = Object.entries(propertiesOf(parameters))
    .filter(([key]) => isRequired(parameters, key))
    .map(([key, schema]) => [
      key,
      (isJsonObject(schema) && typeof schema.type === 'string' ? BLANKS[schema.type] : '') ?? '',
    ])
  return { name, rawArgs: JSON.stringify(Object.fromEntries(args)) }
}

interface ReplyFormProps {
  /** What is typed is kept under this key while the dialog is closed. */
  draftKey: string
  tools: HoldDetail['tools']
  initial?: WrittenReply
  /** What a model would be sent. */
  children: ReactNode
  onSend: (reply: WrittenReply) => Promise<unknown>
  onClose: () => void
}

/** The dialog in which a person replies in the model's place. */
export function ReplyForm({ draftKey, tools, initial, children, onSend, onClose }: ReplyFormProps) {
  const [calls, setCalls] = useUnsent(`${draftKey} calls`, initial?.calls ?? [])
  const [text, setText] = useUnsent(draftKey, initial?.text ?? '')
  const { busy, error, attempt } = useAction()
  const send = () => attempt(() => onSend({ text, calls }).then(onClose))
  const isEmpty = calls.length === 0 && !text.trim()
  const action = { verb: calls.length > 0 ? 'Ask for it' : 'Answer', disabled: busy || isEmpty, onClick: send }
  return (
    <Dialog wide title="You are the model" onClose={onClose} action={action}>
      <div className="grid gap-x-5 sm:grid-cols-2">
        <div className="-mx-3.5 -mt-3.5 min-w-0">{children}</div>
        <div className="min-w-0 space-y-3">
          <Section title="Your tools">
            <ul className="max-h-56 space-y-1 overflow-auto">
              {tools.map((tool) => (
                <li key={tool.name}>
                  <button
                    type="button"
                    onClick={() => setCalls([...calls, callTo(tool)])}
                    className="w-full rounded-md border px-2 py-1 text-left -outline-offset-2 hover:bg-raised"
                  >
                    <code className="text-xs">{tool.name}</code>
                    <span className="line-clamp-2 text-xs text-muted">{tool.description}</span>
                  </button>
                </li>
              ))}
            </ul>
          </Section>
          <ListEditor noun="call" items={calls} blank={{ name: '', rawArgs: '{}' }} onChange={setCalls}>
            {(call, replace) => (
              <>
                <TextField bare label="Tool" placeholder="Any name you like" {...bind(call, replace)('name')} />
                <TextArea bare code label="Arguments" {...bind(call, replace)('rawArgs')} />
              </>
            )}
          </ListEditor>
          <TextArea label="Text" rows={3} hint="With no call, this is your answer." value={text} onChange={setText} />
          {error && <Notice bad>{error}</Notice>}
        </div>
      </div>
    </Dialog>
  )
}

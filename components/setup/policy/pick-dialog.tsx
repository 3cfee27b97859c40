import { useState } from 'react'
import { useApi } from '@/components/api/queries'
import { Button } from '@/components/ui/button'
import { TextView } from '@/components/ui/content/text-view'
import { Dialog } from '@/components/ui/dialog'
import { TextArea } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { Scroller } from '@/components/ui/scroller'
import { Section } from '@/components/ui/section'
import { formatCount } from '@/lib/base/format'
import { choiceOf, expressionOf, NOTHING } from '@/lib/policies/choose-fields'
import { FieldTree } from './field-tree'

const QUIET_MS = 120

interface PickProps {
  expression: string
  tool?: string
  run?: string
  onUse: (expression: string) => void
  onClose: () => void
}

export function PickDialog({ expression: given, tool, run, onUse, onClose }: PickProps) {
  const [text, setText] = useState(given)
  const expression = text.trim() || '@'
  const inputOf = (tried: string) => ({ body: { policy: `pick:${tried}`, tool, run } })
  const { data: whole, error: failure } = useApi('POST /api/policies/preview', inputOf('@'))
  const { data: picked, error } = useApi('POST /api/policies/preview', inputOf(expression), { debounceMs: QUIET_MS })
  const sample = whole?.preview
  const data = picked?.preview
  const [latest, setLatest] = useState(data)
  if (data && data !== latest) setLatest(data)

  const outline = sample?.outline
  const choice = outline && choiceOf(outline, expression)
  function use(): void {
    onUse(expression)
    onClose()
  }
  return (
    <Dialog
      wide
      title={`Choose fields${sample ? ` of ${sample.tool}` : ''}`}
      onClose={onClose}
      action={{ verb: 'Use these fields', disabled: error !== undefined, onClick: use }}
      footer={<Button onClick={onClose}>Cancel</Button>}
    >
      {sample === undefined && !failure && <p className="text-muted">Looking for a result…</p>}
      {sample === null && (
        <Notice>
          No recent run has a result from {tool ?? 'a tool'}. Run a turn that calls it, and its fields appear here.
        </Notice>
      )}
      {sample && !outline && (
        <Notice>
          The result of {sample.tool} is not JSON, so it has no fields to pick. Use head or window for it.
        </Notice>
      )}
      {outline && (
        <div className="grid gap-4 sm:grid-cols-2 [&>*]:min-w-0">
          <Section title="A real result" aside={`≈ ${formatCount(sample.resultTokens)} tokens`}>
            <div className="max-h-72 overflow-auto rounded-lg border p-1">
              {outline.fields.length === 0 && (
                <p className="p-2 text-muted">It has no named fields. Write an expression, such as [:10].</p>
              )}
              <FieldTree
                outline={outline}
                choice={choice}
                onChange={(next) => setText(expressionOf(outline, next ?? NOTHING))}
              />
            </div>
          </Section>
          <Section title="What the model is shown" aside={latest && `≈ ${formatCount(latest.tokens)} tokens`}>
            <Scroller label="Observation">{latest && <TextView exact text={latest.text} />}</Scroller>
          </Section>
        </div>
      )}
      <TextArea
        code
        label="JMESPath expression"
        hint={
          outline && !choice
            ? 'Written by hand. Ticking a field replaces it.'
            : 'Tick fields, or write your own. It can filter too: items[?price > `10`].name'
        }
        value={text}
        onChange={setText}
      />
      {(error ?? failure ?? data?.problem) && <Notice bad>{error ?? failure ?? data?.problem}</Notice>}
    </Dialog>
  )
}

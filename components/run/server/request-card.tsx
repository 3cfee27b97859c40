import { type ReactNode, useState } from 'react'
import { callWithAccess } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { useRunState } from '@/components/state/run/run-view'
import { AnswerButton } from '@/components/ui/answer-button'
import { TextArea } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { formatCount } from '@/lib/base/format'
import type { PersonAnswer } from '@/lib/loop/interventions'
import { type ModelChoice, modelName } from '@/lib/scenario/model'
import { elicitedFields, enteredValue } from '@/lib/tools/mcp/form-fields'
import type { EventOf } from '@/lib/trace/events'
import type { Run } from '@/lib/trace/run'
import { ElicitedInput } from './elicited-input'
import { RequestView } from './request-view'

const WANTS = { form: 'asks you', link: 'asks you to open a link', sampling: 'asks to use your model' }

interface RequestProps {
  run: Run
  asked: EventOf<'call-asked'>
  /** The model that would reply to a sampling request, if not the turn's. */
  model?: ModelChoice
}

/** Asks the person what a server asked during a call. Give it a new `key` for each request. */
export function RequestCard({ run, asked, model: given }: RequestProps) {
  const id = useRunState((state) => state.id) ?? ''
  const [entered, setEntered] = useState<ReadonlyMap<string, string[]>>(new Map())
  const [text, setText] = useState('')
  const [sent, setSent] = useState(false)
  const { busy, error, attempt } = useAction()
  const { request, seq } = asked
  const call = run.calls.get(asked.call)
  const model = given ?? run.main.setup.model.choice
  const fields = request.kind === 'form' ? elicitedFields(request.parameters) : []

  async function send(answer: PersonAnswer): Promise<void> {
    await callWithAccess('POST /api/runs/{id}/answers', { params: { id }, body: { seq, answer } })
    setSent(true)
  }
  function accept(): Promise<void> {
    if (request.kind === 'form') return send({ action: 'accept', value: enteredValue(fields, entered) })
    if (request.kind === 'sampling') return send({ action: 'accept', model, text })
    window.open(request.link, '_blank', 'noopener,noreferrer')
    return send({ action: 'accept' })
  }
  const button = (label: ReactNode, act: () => Promise<void>, look?: 'primary') => (
    <AnswerButton small look={look} disabled={busy || sent} onClick={() => attempt(act)}>
      {label}
    </AnswerButton>
  )
  const title = `${call?.tool?.source.server ?? 'The server'} ${WANTS[request.kind]}`
  return (
    <section aria-label={title} className="space-y-2 rounded-lg border border-guard p-2.5">
      <h2 className="font-semibold wrap-anywhere">{title}</h2>
      <RequestView request={request} />
      {fields.length > 3 && <p className="text-xs text-muted">The form has {fields.length} fields.</p>}
      {fields.length > 0 && (
        <div className="-mx-1 max-h-[38vh] space-y-2.5 overflow-auto border-y px-1 py-2">
          {fields.map((field) => (
            <ElicitedInput
              key={field.name}
              field={field}
              value={entered.get(field.name) ?? field.initial}
              onChange={(texts) => setEntered(new Map(entered).set(field.name, texts))}
            />
          ))}
        </div>
      )}
      {request.kind === 'sampling' &&
        (model.provider === 'human' ? (
          <TextArea rows={3} label="Your reply, in the model's place" value={text} onChange={setText} />
        ) : (
          <p>
            <b className="font-medium">{modelName(model)}</b> would reply with up to {formatCount(request.maxTokens)}{' '}
            tokens, billed in this run. It sees nothing of the conversation, and the server gets its reply.
          </p>
        ))}
      {error && <Notice bad>{error}</Notice>}
      <div className="flex flex-wrap gap-1.5">
        {button({ form: 'Send', link: 'Open the link', sampling: 'Allow' }[request.kind], accept, 'primary')}
        {button('Decline', () => send({ action: 'decline' }))}
        {request.kind !== 'sampling' && button('Cancel', () => send({ action: 'cancel' }))}
      </div>
      <p className="text-xs text-muted">
        For {call?.request.name}, whose timeout is on hold.
        {request.kind === 'form' && ' Your answers go to the server and are kept in the run, so enter no password.'}
      </p>
    </section>
  )
}

import { useState } from 'react'
import { useAction } from '@/components/api/use-action'
import { useRunView } from '@/components/state/run/run-view'
import { AnswerButton } from '@/components/ui/answer-button'
import { TextView } from '@/components/ui/content/text-view'
import { TextArea, TextField } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { isApprovalMandatory } from '@/lib/guards/allowlist'
import type { Action } from '@/lib/loop/interventions'
import { type Call, guardedArgs } from '@/lib/trace/run'

/** Asks the person for the yes or no, or the result, that a call is waiting for. */
export function PauseCard({ call, waitsFor }: { call: Call; waitsFor: 'approval' | 'result' }) {
  const { act } = useRunView()
  const [text, setText] = useState('')
  const [sent, setSent] = useState(false)
  const { busy, error, attempt } = useAction()
  const { id, tool, request } = call
  const mandatory = tool !== undefined && isApprovalMandatory(tool, call.iteration.turn.setup.scenario)
  const button = (label: string, action: Action, look?: 'primary') => (
    <AnswerButton
      key={`${id} ${label}`}
      small
      look={look}
      disabled={busy || sent}
      onClick={() => attempt(() => act(action).then(() => setSent(true)))}
    >
      {label}
    </AnswerButton>
  )
  const decide = (approved: boolean, forRun = false): Action => ({
    type: 'decide',
    call: id,
    approved,
    forRun,
    note: text,
  })
  const title = waitsFor === 'approval' ? `Run ${request.name}?` : `Answer ${request.name}`
  return (
    <section aria-label={title} className="space-y-2 rounded-lg border border-guard p-2.5">
      <h2 className="font-semibold wrap-anywhere">{title}</h2>
      <TextView exact text={JSON.stringify(guardedArgs(call), null, 2)} />
      {waitsFor === 'approval' ? (
        <>
          <TextField
            bare
            label="Note"
            placeholder="If you deny, tell the model why"
            maxLength={2000}
            value={text}
            onChange={setText}
          />
          <div className="flex flex-wrap gap-1.5">
            {button('Approve', decide(true), 'primary')}
            {button('Deny', decide(false))}
            {!mandatory && button('Allow for this run', decide(true, true))}
          </div>
          {mandatory && <p className="text-xs text-muted">An access rule requires a yes for each call to this tool.</p>}
        </>
      ) : (
        <>
          <TextArea code rows={3} label="What the tool returns" value={text} onChange={setText} />
          <div className="flex gap-1.5">
            {button('Return it', { type: 'answer', call: id, text, isError: false }, 'primary')}
            {button('Return as an error', { type: 'answer', call: id, text, isError: true })}
          </div>
        </>
      )}
      {error && <Notice bad>{error}</Notice>}
    </section>
  )
}

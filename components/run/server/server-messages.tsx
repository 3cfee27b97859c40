import { Chip } from '@/components/ui/chip'
import { TextView } from '@/components/ui/content/text-view'
import { LogLine } from '@/components/ui/content/log-line'
import { ProgressBar } from '@/components/ui/progress-bar'
import { Fold, Section } from '@/components/ui/section'
import { noticeWords } from '@/lib/trace/words/notice-words'
import { requestsIn, type ServerMessage } from '@/lib/trace/run'
import { RequestView } from './request-view'

const KINDS = { form: 'A form', link: 'A link', sampling: 'Sampling' }
const ACTIONS = { accept: 'accepted', decline: 'declined', cancel: 'cancelled' }

/** A call's last report of progress, and its log messages: all of them, or the `last` few. */
export function Notices({ messages, last = Infinity }: { messages: ServerMessage[]; last?: number }) {
  const reports = messages.filter((message) => message.type === 'call-reported')
  const progress = reports.map(({ notice }) => notice).findLast((notice) => notice.kind === 'progress')
  const logs = reports.flatMap(({ seq, notice }) => (notice.kind === 'log' ? { seq, ...notice } : [])).slice(-last)
  return (
    <>
      {progress && (
        <p className="flex items-center gap-2 text-xs text-muted">
          {progress.total !== undefined && (
            <ProgressBar
              aria-label="Progress"
              className="w-28 shrink-0"
              value={progress.progress}
              max={progress.total}
            />
          )}
          <span className="min-w-0 wrap-anywhere">{noticeWords(progress)}</span>
        </p>
      )}
      {logs.length > 0 && (
        <ol aria-label="Log messages" className="space-y-1">
          {logs.map(({ seq, level, message }) => (
            <LogLine key={seq} level={level} message={message} />
          ))}
        </ol>
      )}
    </>
  )
}

/** All that a server asked and reported during one attempt at a call. */
export function ServerMessages({ messages }: { messages: ServerMessage[] }) {
  return (
    <Section title="During the call" aside="Not shown to the model">
      {requestsIn(messages).map(({ asked: { seq, request }, answered }) => (
        <Fold
          key={seq}
          title={
            <>
              {KINDS[request.kind]}
              <Chip tone={answered?.action === 'accept' ? 'good' : 'plain'}>
                {answered ? ACTIONS[answered.action] : 'not answered'}
              </Chip>
            </>
          }
          aside={answered && `by ${answered.by}`}
        >
          <RequestView request={request} />
          {answered?.value && <TextView exact text={JSON.stringify(answered.value, null, 2)} />}
        </Fold>
      ))}
      <Notices messages={messages} />
    </Section>
  )
}

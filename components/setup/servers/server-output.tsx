import { SecretFields } from '@/components/setup/tools/secret-fields'
import { Chip } from '@/components/ui/chip'
import { Facts } from '@/components/ui/content/facts'
import { LogLine } from '@/components/ui/content/log-line'
import { TextView } from '@/components/ui/content/text-view'
import { Fold } from '@/components/ui/section'
import { formatCount, preview } from '@/lib/base/format'
import { at, parseJson, textAt } from '@/lib/base/json-path'
import type { McpServer } from '@/lib/scenario/tool'
import { serverReferences } from '@/lib/tools/config/secret-references'
import { logText } from '@/lib/tools/mcp/log-message'
import type { McpStatus } from '@/lib/tools/mcp/status'
import { ServerInstructions } from './server-instructions'

const TRANSPORTS = { stdio: 'Standard input and output', http: 'Streamable HTTP', sse: 'HTTP with server-sent events' }

export const Nothing = ({ children }: { children: string }) => <p className="p-3.5 text-muted">{children}</p>

export function AboutServer({ status, server }: { status: McpStatus; server: McpServer }) {
  const { server: about, protocol, transport, signedIn, instructions, state } = status
  if (!transport) return <Nothing>A server says what it is once it is connected.</Nothing>
  return (
    <div className="max-w-3xl space-y-4 p-3.5">
      <Facts
        rows={[
          ['Server', about && `${about.name} ${about.version}`],
          ['Protocol revision', protocol],
          ['Transport', TRANSPORTS[transport]],
          ['Sign-in', signedIn && 'Signed in, until Turnscope stops'],
        ]}
      />
      {state === 'connected' && <SecretFields names={serverReferences(server)} />}
      <ServerInstructions name={status.name} text={instructions} />
    </div>
  )
}

export function StandardError({ status: { stderr } }: { status: McpStatus }) {
  if (!stderr) return <Nothing>The program has written nothing to standard error.</Nothing>
  return <pre className="code-box m-3.5">{stderr}</pre>
}

/** Those that are still in the protocol log, whether or not a call was running. */
export function LogMessages({ status: { log } }: { status: McpStatus }) {
  const entries = log.filter(({ kind, method }) => kind === 'received' && method === 'notifications/message')
  if (entries.length === 0) return <Nothing>The server has sent no log messages lately.</Nothing>
  return (
    <ol aria-label="Log messages, latest first" className="space-y-1.5 p-3.5">
      {entries.toReversed().map(({ at: time, text }, index) => {
        // A long message is cut, and is then no longer JSON.
        const params = at(parseJson(text), 'params')
        const message = logText({ logger: at(params, 'logger'), data: at(params, 'data') ?? text })
        const aside = new Date(time).toLocaleTimeString()
        return <LogLine key={index} level={textAt(params, 'level') ?? 'info'} message={message} aside={aside} />
      })}
    </ol>
  )
}

export function ProtocolLog({ status: { log } }: { status: McpStatus }) {
  if (log.length === 0) return <Nothing>No messages yet. They appear here once the server is connected.</Nothing>
  const seen = new Map<number, number>()
  const entries = log.map((entry) => {
    // Old entries are dropped from the front, so the index cannot be the React key.
    seen.set(entry.at, (seen.get(entry.at) ?? 0) + 1)
    return { ...entry, key: `${entry.at} ${seen.get(entry.at)}` }
  })
  return (
    <ol aria-label="Messages, latest first" className="px-3.5 py-2">
      {entries.toReversed().map(({ key, at, kind, method, text, characters }) => (
        <li key={key}>
          <Fold
            aside={new Date(at).toLocaleTimeString()}
            title={
              <>
                <Chip
                  tone={kind === 'sent' ? 'info' : kind === 'received' ? 'plain' : 'warn'}
                  className="w-16 text-center"
                >
                  {kind}
                </Chip>
                <code className="truncate text-xs font-normal">{method ?? preview(text, 160)}</code>
              </>
            }
          >
            <TextView text={text} />
            {characters > text.length && (
              <p className="text-xs text-muted">The start of {formatCount(characters)} characters.</p>
            )}
          </Fold>
        </li>
      ))}
    </ol>
  )
}

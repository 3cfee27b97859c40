import { isJsonObject, type Json } from '../../base/content'
import type { Redactor } from '../../redaction/secrets'
import type { RecordedReply, Recording } from './recording'
import { type FileCall, RECORDING_FORMAT, type RecordingFile } from './recording-file'
import type { SentMessage } from './sent'
import { newSharedStarts } from './shared-starts'

const LINE_WIDTH = 120

/** JSON with whatever fits on a line kept on one, and a list of numbers, such as an embedding, always. */
function laidOut(value: unknown, indent = ''): string {
  const flat = JSON.stringify(value)
  if (typeof value !== 'object' || value === null || indent.length + flat.length <= LINE_WIDTH) return flat
  if (Array.isArray(value) && typeof value[0] === 'number') return flat
  const inner = `${indent} `
  const lines = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(
      ([key, member]) => `${inner}${Array.isArray(value) ? '' : `${JSON.stringify(key)}: `}${laidOut(member, inner)}`,
    )
  return `${flat[0]}\n${lines.join(',\n')}\n${indent}${flat.at(-1)}`
}

/** A provider's signature, in which a key's shape is a coincidence. */
const SIGNED = /^(signature|encrypted_\w+|thought_?signature)$/i

function withoutSecrets(reply: RecordedReply, redactor: Redactor): RecordedReply {
  function clean(this: { type?: unknown }, key: string, value: Json) {
    if (isJsonObject(value))
      return Object.fromEntries(Object.entries(value).map(([name, inner]) => [redactor.redact(name).value, inner]))
    if (typeof value !== 'string') return value
    const isSigned = SIGNED.test(key) || this.type === 'redacted_thinking'
    return Object.values(redactor.redact({ [key]: value }, { shapes: !isSigned }).value)[0]
  }
  return JSON.parse(JSON.stringify(reply, clean))
}

/** The file's text. It holds no secret, and each message, prompt and catalog once, a line of text to a line of the file. */
export function writeRecording({ varies, folders, calls, others }: Recording, redactor: Redactor): string {
  const clean = <T>(value: T) => redactor.redact(value).value
  const linesOf = (text: string) => (text.includes('\n') ? clean(text).split('\n') : clean(text))
  const firstCalls = new Map<string, number>()
  function once<T, Written>(number: number, value: T, write: (value: T) => Written) {
    const key = JSON.stringify(value)
    const asInCall = key.length > 20 ? firstCalls.get(key) : undefined
    if (asInCall) return { asInCall }
    firstCalls.set(key, number)
    return write(value)
  }

  const numbers = new Map<string, Map<string, number>>()
  let count = 0
  const sharedStartOf = newSharedStarts()
  function packed(call: number, messages: SentMessage[]): FileCall['messages'] {
    const start = sharedStartOf(call, messages)
    const entries: FileCall['messages'] = start.first > 0 ? [start] : []
    const before = count
    for (const { role, tool, text } of messages.slice(start.first)) {
      const kind = `${role} ${tool ?? ''}`
      const known = numbers.get(text) ?? new Map<string, number>()
      const [number = Infinity, last] = [known.get(kind), entries.at(-1)]
      if (number > before) {
        numbers.set(text, known.set(kind, ++count))
        entries.push({ role: clean(role), tool: clean(tool), text: linesOf(text) })
      } else if (last && 'repeat' in last && last.repeat[1] === number - 1) last.repeat[1] = number
      else entries.push({ repeat: [number, number] })
    }
    return entries
  }

  const file: RecordingFile = {
    format: RECORDING_FORMAT,
    version: 1,
    varies,
    folders,
    calls: calls.map(({ wire, sent, reply }, index) => ({
      api: wire,
      model: clean(sent.model),
      settings: once(index + 1, sent.settings, clean),
      system: once(index + 1, sent.system, linesOf),
      tools: once(index + 1, sent.tools, clean),
      continues: clean(sent.continues),
      messages: packed(index + 1, sent.messages),
      reply: withoutSecrets(reply, redactor),
    })),
    others: others.map((other) => ({
      ...other,
      route: clean(other.route),
      sent: clean(other.sent),
      reply: withoutSecrets(other.reply, redactor),
    })),
  }
  return `${laidOut(file)}\n`
}

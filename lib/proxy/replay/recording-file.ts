import { z } from 'zod'
import { Json, JsonObject } from '../../base/content-schema'
import { InputError } from '../../base/input-error'
import { parseJson } from '../../base/json-path'
import { isTooDeep, tooDeep } from '../../base/nesting'
import { parseWith } from '../../base/parse-with'
import type { RecordedCall, Recording } from './recording'
import type { SentMessage } from './sent'
import { KIND_NAMES, readVaries } from './varies'

export const RECORDING_FORMAT = 'turnscope-recording'
const VERSION = 1
/** Far above a launch of 2,000 calls that each repeat all before them. */
const MAX_MESSAGES = 50e6

const Text = z.union([z.string(), z.array(z.string())]).describe('A text, or its lines.')
const count = z.int().min(1)
const AsIn = z.strictObject({ asInCall: count }).describe('The same as in this earlier call, counted from 1.')

const Reply = z.object({
  status: z.int().min(200).max(599),
  retry: z.boolean().optional().describe('What the header x-should-retry said.'),
  cut: z
    .enum(['broken', 'abandoned'])
    .optional()
    .describe('The provider broke off, or the client hung up, before the end.'),
  body: Json.describe("The provider's reply as it would have come unstreamed."),
})

const Message = z.union([
  z.strictObject({
    role: z.enum(['system', 'user', 'model', 'call', 'result', 'error']),
    tool: z.string().optional(),
    text: Text,
  }),
  z
    .strictObject({ repeat: z.tuple([count, count]) })
    .describe('The first and last of a run of earlier messages, counted from 1 over all that the file writes out.'),
  z
    .strictObject({ asInCall: count, first: count })
    .describe('The first so many messages of this earlier call, counted from 1.'),
])

const Call = z.object({
  api: z.enum(['chat', 'responses', 'anthropic', 'gemini']),
  model: z.string(),
  settings: z.union([AsIn, JsonObject]),
  system: z.union([Text, AsIn]),
  tools: z.union([z.array(JsonObject), AsIn]),
  continues: z.string().optional().describe('The id of the reply or conversation whose history the provider holds.'),
  messages: z.array(Message),
  reply: Reply,
})

export const RecordingFile = z.object({
  format: z.literal(RECORDING_FORMAT),
  version: z.literal(VERSION, `expected ${VERSION}; a later version needs a newer Turnscope`),
  varies: z
    .array(z.string())
    .default([])
    .describe(`What may differ between runs: ${KIND_NAMES.join(', ')}, or a regular expression.`),
  folders: z
    .object({ working: z.string(), home: z.string() })
    .optional()
    .describe('Where it ran. A replay takes its own folders for these.'),
  calls: z.array(Call).describe('The model calls, in the order that they began.'),
  others: z
    .array(
      z.object({
        route: z.string(),
        fingerprint: z.string(),
        sent: z.string().optional().describe('The JSON of a request that is compared.'),
        reply: Reply,
      }),
    )
    .default([])
    .describe('The replies to what was no model call, such as token counts and embeddings.'),
})
export type RecordingFile = z.infer<typeof RecordingFile>
export type FileCall = z.infer<typeof Call>

const joined = (text: z.infer<typeof Text>) => (typeof text === 'string' ? text : text.join('\n'))

function callsOf(given: FileCall[], label: string): RecordedCall[] {
  const calls: RecordedCall[] = []
  const written: SentMessage[] = []
  let room = MAX_MESSAGES
  const damaged = (what: string) =>
    new InputError(`${label} is damaged: call ${calls.length + 1} ${what}. Record it again.`)
  function earlier({ asInCall }: z.infer<typeof AsIn>) {
    const call = calls[asInCall - 1]
    if (!call) throw damaged(`refers to call ${asInCall}, which is not before it`)
    return call.sent
  }
  function messagesOf(entry: z.infer<typeof Message>): SentMessage[] {
    if ('role' in entry) return written.slice(written.push({ ...entry, text: joined(entry.text) }) - 1)
    const [known, [first, last]] =
      'repeat' in entry ? [written, entry.repeat] : [earlier(entry).messages, [1, entry.first]]
    if (first > last || last > known.length)
      throw damaged(`repeats messages ${first} to ${last}, of ${known.length} before it`)
    if ((room -= last - first) < 0) throw damaged('repeats too many messages')
    return known.slice(first - 1, last)
  }
  for (const { api, model, settings, system, tools, continues, messages, reply } of given) {
    const sharedSettings = AsIn.safeParse(settings).data
    const sent = {
      model,
      settings: sharedSettings ? earlier(sharedSettings).settings : settings,
      system: typeof system === 'string' || Array.isArray(system) ? joined(system) : earlier(system).system,
      tools: Array.isArray(tools) ? tools : earlier(tools).tools,
      continues,
      messages: messages.flatMap(messagesOf),
    }
    calls.push({ wire: api, sent, reply })
  }
  return calls
}

/** Whether a text is meant to be a recording, though it may be damaged. */
export const isRecordingText = (text: string): boolean =>
  new RegExp(`"format"\\s*:\\s*"${RECORDING_FORMAT}"`).test(text)

export function readRecording(text: string, label: string): Recording {
  const data = parseJson(text)
  if (!isRecordingText(text))
    throw new InputError(`${label} is not a recording. Make one with: turnscope record --out FILE -- COMMAND`)
  if (data === undefined) throw new InputError(`${label} is damaged: it is not whole JSON. Record it again.`)
  if (isTooDeep(data)) throw tooDeep(label)
  const { varies, folders, calls, others } = parseWith(RecordingFile, data, label)
  return { varies: varies.flatMap(readVaries), folders, calls: callsOf(calls, label), others }
}

import { type Json, type JsonObject, textOf } from '../../base/content'
import { callsOf, type Conversation, type Message, type Reply } from '../conversation'
import type { Format } from './format'
import { isResponse, readResponse } from '../messages/exchange'
import { asList, numberOf, objectOf, objectsOf, stringOf, timeOf } from '../json'
import { readMessages } from '../messages/messages'
import { pause } from '../../base/pause'
import { addTextCall } from './swe-agent'

const RETURN_CODE = /^\s*(?:<returncode>|\{\s*"returncode": ?)(-?\d+)/m
const returnCodeOf = (text: string) => RETURN_CODE.exec(text.slice(0, 1000))?.[1]

/** The commands in a reply's text. Only a reply with exactly one runs it. */
function commandsIn(text: string): string[] {
  const blocks = text.split(/```(?:bash|mswea_bash_command)[ \t]*\n/).slice(1)
  return blocks.flatMap((block) => (block.includes('\n```') ? block.slice(0, block.indexOf('\n```')) : []))
}

function replyOf(given: JsonObject): Reply {
  const extra = objectOf(given.extra)
  const { reply } = readResponse(
    isResponse(given)
      ? given
      : {
          ...objectOf(extra.response),
          choices: [
            {
              ...objectsOf(objectOf(extra.response).choices)[0],
              ...(given.role === 'assistant' && { message: given }),
            },
          ],
        },
  )
  const commands = extra.actions
    ? objectsOf(extra.actions).map(({ command }) => stringOf(command))
    : commandsIn(textOf(reply.parts))
  if (callsOf(reply).length === 0 && commands.length === 1) addTextCall(reply, 'bash', commands[0] ?? '')
  return Object.assign(reply, { at: timeOf(extra.timestamp), costUsd: numberOf(extra.cost) ?? reply.costUsd })
}

async function readTrajectory(steps: Json[], info: JsonObject = {}): Promise<Conversation> {
  const entries: Message[] = []
  for (const step of objectsOf(steps)) {
    await pause()
    const extra = objectOf(step.extra)
    // Version 2 keeps a reply that it could not use only inside its complaint about it.
    if (step.role === 'assistant' || isResponse(step) || isResponse(objectOf(extra.response)))
      entries.push(replyOf(step))
    if (step.role === 'assistant' || isResponse(step) || step.role === 'exit') continue
    for (const message of readMessages(step)) {
      const before = entries.at(-1)
      if (message.role !== 'tool' && (message.role !== 'user' || before?.role !== 'model')) entries.push(message)
      else {
        const code =
          typeof extra.returncode === 'number' ? extra.returncode : returnCodeOf(textOf(message.content ?? []))
        const failed = code === undefined ? undefined : Number(code) !== 0
        entries.push({ id: '', name: '', ...message, role: 'tool', failed, at: timeOf(extra.timestamp) })
      }
    }
  }
  return { model: stringOf(objectOf(objectOf(info.config).model).model_name), entries }
}

/** The oldest files are a bare list of messages. */
async function* read(records: AsyncIterable<Json>): AsyncGenerator<Conversation> {
  let loose: Json[] = []
  for await (const record of records) {
    const { messages, info } = objectOf(record)
    if (messages) yield await readTrajectory(asList(messages), objectOf(info))
    else if (!Array.isArray(record)) loose.push(record)
    else {
      yield await readTrajectory(record.length > 0 ? record : loose)
      loose = []
    }
  }
  yield await readTrajectory(loose)
}

export const miniSweAgent: Format = {
  id: 'mini-swe-agent',
  label: 'mini-swe-agent',
  detect: (record) =>
    stringOf(record.trajectory_format).startsWith('mini-swe-agent') ||
    [record, ...objectsOf(asList(record.messages).slice(0, 9))].some(
      ({ role, content }) => role === 'user' && stringOf(content).startsWith('<returncode>'),
    ),
  read,
}

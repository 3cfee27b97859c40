import { PROVIDERS } from '../../models/providers'
import { rawRequest } from '../../models/open-stream'
import { sentTools } from '../../models/request/sent-tools'
import { isJsonObject, type Json, textContent } from '../../base/content'
import type { Context } from '../../trace/context'
import type { ModelChoice } from '../../scenario/model'
import type { CountedTool } from '../../scenario/tool'

/** `allowlist` names the tools sent along with it, which decide what a name that a provider would refuse becomes. */
type SentQuestion = { model: ModelChoice; tool: CountedTool; allowlist: string[] }

export interface SentTool {
  name: string
  /** The tool's part of the request body. */
  entry: Json
  /** The model takes no request, so this is what an OpenAI-compatible server would be sent. */
  standIn: boolean
}

const listIn = (value: Json | undefined, key: string): Json[] | undefined =>
  isJsonObject(value) && Array.isArray(value[key]) ? value[key] : undefined

const nameIn = (entry: Json | undefined): Json | undefined =>
  isJsonObject(entry) ? (entry.name ?? nameIn(entry.function)) : undefined

/** One tool as the chosen model is sent it, cut out of a request that the real adapter built. Nothing is sent. */
export async function sentTool({ model, tool, allowlist }: SentQuestion): Promise<SentTool> {
  const standIn = PROVIDERS[model.provider].wire === 'scripted'
  const choice: ModelChoice = { ...model, ...(standIn && { provider: 'compatible' }), baseUrl: 'http://shown.invalid' }
  const tools = [...new Set([...allowlist, tool.name])].map((name) =>
    name === tool.name ? tool : { ...tool, name, description: '', parameters: {} },
  )
  const items: Context['items'] = [{ kind: 'user', seq: 0, tokens: 0, content: textContent('Hello.') }]
  const { body } = await rawRequest(choice, { system: { text: '', tokens: 0 }, tools, items, closing: false })
  const name = sentTools(tools, choice).sentName(tool.name)
  const entries = listIn(body, 'tools')?.flatMap((entry) => listIn(entry, 'functionDeclarations') ?? [entry])
  return { name, entry: entries?.find((entry) => nameIn(entry) === name) ?? null, standIn }
}

import {
  type Client,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  type RequestOptions,
  UriTemplate,
} from '@modelcontextprotocol/client'
import { type Content, textContent } from '../../base/content'
import { reasonOf } from '../../base/input-error'
import { partsOf } from './result'

export interface LibraryArgument {
  name: string
  description?: string
  required?: boolean
}

/** A resource, a template of resources or a prompt. */
export interface LibraryItem {
  kind: 'resource' | 'template' | 'prompt'
  /** Its URI, its URI template or its name. */
  id: string
  title: string
  description?: string
  mediaType?: string
  arguments: LibraryArgument[]
}

export interface LibraryChoice extends Pick<LibraryItem, 'kind' | 'id'> {
  values: Record<string, string>
}

/** Each `label` is a resource's URI or a message's role. */
export type LibraryParts = { label: string; mediaType?: string; content: Content }[]

const METHOD_NOT_FOUND: number = ProtocolErrorCode.MethodNotFound
const TEXT_TYPE = /^text\/|[/+](json|xml|yaml)\b/

function variablesOf(template: string): LibraryArgument[] {
  try {
    return [...new Set(new UriTemplate(template).variableNames)].map((name) => ({ name }))
  } catch {
    // It is listed all the same, and reading it says what is wrong with it.
    return []
  }
}

const named = ({ title, name, description }: { title?: string; name: string; description?: string }) => ({
  title: title ?? name,
  description,
})

export async function listResources(client: Client, options: RequestOptions): Promise<LibraryItem[]> {
  const fresh = { ...options, cacheMode: 'refresh' } as const
  const [{ resources }, { resourceTemplates }] = await Promise.all([
    client.listResources(undefined, fresh),
    client.listResourceTemplates(undefined, fresh).catch((error: unknown) => {
      if (error instanceof ProtocolError && error.code === METHOD_NOT_FOUND) return { resourceTemplates: [] }
      throw error
    }),
  ])
  return [
    ...resourceTemplates.map(({ uriTemplate: id, mimeType: mediaType, ...rest }): LibraryItem => {
      return { kind: 'template', id, mediaType, ...named(rest), arguments: variablesOf(id) }
    }),
    ...resources.map(({ uri: id, mimeType: mediaType, ...rest }): LibraryItem => {
      return { kind: 'resource', id, mediaType, ...named(rest), arguments: [] }
    }),
  ]
}

export async function listPrompts(client: Client, options: RequestOptions): Promise<LibraryItem[]> {
  const { prompts } = await client.listPrompts(undefined, { ...options, cacheMode: 'refresh' })
  return prompts.map((prompt) => ({
    kind: 'prompt',
    id: prompt.name,
    ...named(prompt),
    arguments: prompt.arguments ?? [],
  }))
}

function contentOf(resource: ReadResourceResult['contents'][number]): Content {
  if ('text' in resource) return textContent(resource.text)
  if (TEXT_TYPE.test(resource.mimeType ?? '')) return textContent(Buffer.from(resource.blob, 'base64').toString())
  return partsOf({ type: 'resource', resource }).filter(({ type }) => type !== 'opaque')
}

function uriOf({ kind, id, values }: LibraryChoice): string {
  try {
    return kind === 'template' ? new UriTemplate(id).expand(values) : id
  } catch (error) {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `its template is not valid: ${reasonOf(error)}`)
  }
}

/** Reads a resource, or gets a prompt. */
export async function openItem(client: Client, choice: LibraryChoice, options: RequestOptions): Promise<LibraryParts> {
  if (choice.kind === 'prompt') {
    const { messages } = await client.getPrompt({ name: choice.id, arguments: choice.values }, options)
    return messages.map(({ role, content }) => ({ label: role, content: partsOf(content) }))
  }
  const { contents } = await client.readResource({ uri: uriOf(choice) }, { ...options, cacheMode: 'refresh' })
  return contents.map((resource) => ({
    label: resource.uri,
    mediaType: resource.mimeType,
    content: contentOf(resource),
  }))
}

/** The values that a server suggests for an argument, given the others. */
export async function completeArgument(
  client: Client,
  { kind, id, values }: LibraryChoice,
  name: string,
  options: RequestOptions,
): Promise<string[]> {
  if (!client.getServerCapabilities()?.completions) return []
  const ref =
    kind === 'prompt' ? ({ type: 'ref/prompt', name: id } as const) : ({ type: 'ref/resource', uri: id } as const)
  const argument = { name, value: values[name] ?? '' }
  return (await client.complete({ ref, argument, context: { arguments: values } }, options)).completion.values
}

import { InputError } from '../../base/input-error'
import type { Json, JsonObject } from '../../base/content'
import type { DefinedTool } from '../../scenario/tool'
import { fillAll, fillUrl, type Secrets } from '../config/secret-references'

export type HttpAnswer = Extract<DefinedTool['answer'], { kind: 'http' }>

export interface HttpRequest {
  url: URL
  method: string
  headers: Headers
  body?: string
}

/** Arguments that cannot be put in the request. The message is for the model. */
export class BadArguments extends Error {}

const PLACEHOLDER = /(?<!\$)\{([^{}/]+)\}/g

const placeholdersIn = (text: string) => [...text.matchAll(PLACEHOLDER)].flatMap(([, name]) => name ?? [])
const asText = (value: Json) => (typeof value === 'string' ? value : JSON.stringify(value))
const encode = (value: Json) => new URLSearchParams({ _: asText(value) }).toString().slice(2).replaceAll('+', '%20')

function split(url: string) {
  const [, origin = '', path = '', query = ''] = /^([^:]+:[/\\]*[^/\\?#]*)([^?#]*)\??([^#]*)/.exec(url) ?? []
  return { origin, path, pairs: query.split('&').filter(Boolean) }
}

export function checkHost(tool: string, url: string): void {
  const [name] = placeholdersIn(split(url).origin)
  if (name)
    throw new InputError(
      `Tool ${tool} has {${name}} in its host. Write the host out; only the path and query take arguments.`,
    )
}

export function httpRequest(answer: HttpAnswer, args: JsonObject, secrets: Secrets): HttpRequest {
  // Secrets go in first, so that an argument which reads `${NAME}` stays text.
  const template = fillUrl(answer.url, secrets)
  const { origin, path, pairs } = split(template)
  const given = new Map(Object.entries(args).filter(([, value]) => value !== null))
  const fillIn = (text: string) => text.replace(PLACEHOLDER, (_, name: string) => encode(given.get(name) ?? ''))

  const segments = path.split('/').map((segment) => {
    const filled = fillIn(segment)
    for (const name of placeholdersIn(segment)) {
      if ((given.get(name) ?? '') === '') throw new BadArguments(`${name} is part of the path, and needs a value.`)
      // Some servers decode a slash, or drop a `;` parameter, before they resolve dots.
      if (filled.split(/%2F|%5C/).some((part) => /^(\.|%2e){1,2}(%3B|$)/i.test(part)))
        throw new BadArguments(`${name} is part of the path, and may not hold "." or ".." as a segment.`)
    }
    return filled
  })
  const query = pairs.filter((pair) => placeholdersIn(pair).every((name) => given.has(name))).map(fillIn)

  const placed = new Set(placeholdersIn(template))
  const rest = Object.entries(args).filter(([name]) => !placed.has(name))
  const hasBody = answer.method !== 'GET' && answer.method !== 'DELETE'
  const fixed = new URLSearchParams(pairs.join('&'))
  for (const [name, value] of hasBody ? [] : rest) {
    if (fixed.has(name)) throw new BadArguments(`${name} is set by the tool, and cannot be given.`)
    for (const item of [value].flat()) if (item !== null) query.push(`${encode(name)}=${encode(item)}`)
  }

  const url = new URL(origin + segments.join('/'))
  url.search = query.join('&')
  const headers = new Headers(fillAll(answer.headers, secrets))
  if (hasBody && !headers.has('content-type')) headers.set('content-type', 'application/json')
  return { url, method: answer.method, headers, ...(hasBody && { body: JSON.stringify(Object.fromEntries(rest)) }) }
}

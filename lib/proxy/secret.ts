import { randomBytes, timingSafeEqual } from 'node:crypto'
import { type HeaderList, headerOf } from './headers'

export const newSecret = (): string => randomBytes(16).toString('hex')

export function startsWithSecret(text: string, prefix: string): boolean {
  const given = Buffer.from(text.slice(0, prefix.length))
  const expected = Buffer.from(prefix)
  return given.length === expected.length && timingSafeEqual(given, expected)
}

/** The headers as the client would have sent them with no proxy. Undefined unless the secret begins the one named. */
export function withoutSecret(headers: HeaderList, header: string, secret: string): HeaderList | undefined {
  const value = headerOf(headers, header) ?? ''
  if (!startsWithSecret(value, secret)) return undefined
  const others = headers.filter(([name]) => name.toLowerCase() !== header)
  return value === secret ? others : [...others, [header, value.slice(secret.length)]]
}

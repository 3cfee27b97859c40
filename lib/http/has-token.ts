import { createHash, timingSafeEqual } from 'node:crypto'
import { accessToken } from '../engine/home'

const digest = (text: string) => createHash('sha256').update(text).digest()

export function hasToken({ headers }: Request, token = accessToken()): boolean {
  const given = /^bearer +(.+)$/i.exec(headers.get('authorization') ?? '')?.[1] ?? ''
  return timingSafeEqual(digest(given), digest(token))
}

import { createHash, timingSafeEqual } from 'node:crypto'
import { accessToken } from '../engine/home'

const digest = (text: string) => createHash('sha256').update(text).digest()

export const bearerOf = ({ headers }: Request): string =>
  /^bearer +(.+)$/i.exec(headers.get('authorization') ?? '')?.[1] ?? ''

export const hasToken = (request: Request, token = accessToken()): boolean =>
  timingSafeEqual(digest(bearerOf(request)), digest(token))

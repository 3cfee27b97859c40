import { createHash, randomBytes } from 'node:crypto'

export const TOKEN_PREFIX = 'tst_'

/** A secret has 192 random bits, so a plain hash is as good as a slow one. */
export const digestOf = (secret: string): string => createHash('sha256').update(secret).digest('hex')

/** The secret is shown once, and only its digest is stored. */
export function newSecret(prefix = ''): { secret: string; digest: string } {
  const secret = prefix + randomBytes(24).toString('hex')
  return { secret, digest: digestOf(secret) }
}

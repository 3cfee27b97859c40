import { createHash, randomBytes } from 'node:crypto'

/** The redactor knows each kind by its prefix, so a secret that is pasted into a chat or a session is not stored. */
export const PREFIXES = { token: 'tst_', link: 'tsl_', session: 'tss_' }

/** A secret has 192 random bits, so a plain hash is as good as a slow one. */
export const digestOf = (secret: string): string => createHash('sha256').update(secret).digest('hex')

/** The secret is shown once, and only its digest is stored. */
export function newSecret(kind: keyof typeof PREFIXES): { secret: string; digest: string } {
  const secret = PREFIXES[kind] + randomBytes(24).toString('hex')
  return { secret, digest: digestOf(secret) }
}

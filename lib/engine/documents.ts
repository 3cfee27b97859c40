import { z } from 'zod'
import { InputError } from '../base/input-error'
import { type Redactor, SAMPLE_KEY } from '../redaction/secrets'
import type { Engine, RequestContext } from './engine'

/** What the pages keep in the store. Any of it may be half written, so a body is checked only when it is used. */
export const DocumentKind = z.enum([
  'scenario-draft',
  'tool-draft',
  'experiment-draft',
  'agent-command',
  'pinned-model',
  'cases',
  'trial-options',
  'catalog-snapshot',
  'replaced-wording',
  'call-arguments',
  'limit',
  'choice',
  'consent',
  'lesson',
  'progress',
])
export type DocumentKind = z.infer<typeof DocumentKind>

export const PageDocument = z.object({ kind: DocumentKind, id: z.string(), version: z.int(), body: z.unknown() })
export type PageDocument = z.infer<typeof PageDocument>

/** Throws if the value holds a known key, or anything shaped like a key but the sample that lessons plant. */
export function refuseSecrets(thing: string, value: unknown, redactor: Redactor): void {
  const withoutSample: unknown = JSON.parse(JSON.stringify(value).replaceAll(SAMPLE_KEY, ''))
  const [secret] = redactor.redact(withoutSample).removed
  if (secret) throw new InputError(`${thing} holds a secret (${secret}), and secrets are never stored. Remove it.`)
}

export const documentsSince = async ({ store }: Engine, version: number): Promise<PageDocument[]> =>
  (await store.documents.since(version)).flatMap((document) => PageDocument.safeParse(document).data ?? [])

export function putDocument({ store, redactor }: RequestContext, document: PageDocument): Promise<number> {
  refuseSecrets('It', [document.id, document.body], redactor)
  return store.documents.put(document)
}

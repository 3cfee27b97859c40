import { existsSync } from 'node:fs'
import { textOf } from '../../../base/content'
import type { Run } from '../../../trace/run'
import type { RequestContext } from '../../engine'

/**
 * A recorded command as an experiment would start it. It is known only if its arguments are the run's message and the
 * names of files, since any other may be a secret.
 */
function commandOf([program = '', ...args]: string[], run: Run): string[] | undefined {
  const message = textOf(run.main.turns[0]?.started.content ?? []).trim()
  const words = args.map((word) => (word.trim() === message ? '{message}' : word))
  const isKnown = words.includes('{message}') && words.every((word) => word === '{message}' || existsSync(word))
  return isKnown ? [program, ...words] : undefined
}

/** Keeps it, once for each project, for the page that proposes slices. */
export async function rememberAgent({ store, redactor }: RequestContext, project: string, given: string[], run: Run) {
  const body = { command: commandOf(given, run), cwd: process.cwd() }
  if (!body.command || redactor.redact(body).removed.length > 0) return
  const known = await store.documents.ofKind('agent-command')
  if (!known.some(({ id }) => id === project)) await store.documents.put({ kind: 'agent-command', id: project, body })
}

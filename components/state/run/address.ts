import { createSerializer, parseAsString, parseAsStringLiteral } from 'nuqs'
import { useAccess } from '@/components/api/access-store'

export const RUN_PARAMS = {
  run: parseAsString,
  step: parseAsString,
  view: parseAsStringLiteral(['graph', 'table']),
  sort: parseAsString,
  find: parseAsString,
}

export const withRun = createSerializer(RUN_PARAMS)

const withProject = createSerializer({ project: parseAsString })

/** On a team server an address names its project, so that it opens there for whoever is sent it. */
export const inProject = (address: string, project = useAccess.getState().project): string =>
  withProject(address, { project })

/** Where the playground shows a run. */
export const runAddress = (run: string, step?: string | number): string =>
  inProject(withRun('/', { run, step: step?.toString() }))

/** Where two runs are shown side by side. Without `b`, the person chooses the second there. */
export const diffAddress = (a: string, b?: string): string =>
  inProject(`/diff?${new URLSearchParams(b ? { a, b } : { a })}`)

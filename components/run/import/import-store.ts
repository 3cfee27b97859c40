import { create } from 'zustand'
import { messageOf } from '@/lib/base/input-error'
import { distinctRuns } from '@/lib/import/outcome-words'
import type { ImportJob } from './session-jobs'
import { upload } from './upload'

interface ImportState {
  jobs: ImportJob[]
  /** Set while files are being sent, which is one at a time. */
  controller?: AbortController
  /** The one run that the files held, which is to be opened. */
  only?: string
}

export const useImports = create<ImportState>(() => ({ jobs: [] }))

export const isDone = ({ report, error }: ImportJob): boolean => report !== undefined || error !== undefined

const STOPPED = 'Stopped. The runs that were read by then are stored.'

async function send(index: number, { file, members }: ImportJob, signal: AbortSignal): Promise<void> {
  const update = (change: Partial<ImportJob>) =>
    useImports.setState(({ jobs }) => ({ jobs: jobs.with(index, { file, ...change }) }))
  const notSent = signal.aborted && 'Not imported.'
  update({ sent: 0 })
  try {
    update({ report: await upload(file, signal, (sent) => update({ sent })) })
  } catch (error) {
    const [first, ...rest] = signal.aborted ? [] : (members ?? []).map((member) => ({ file: member }))
    if (!first) return update({ error: notSent || (signal.aborted ? STOPPED : messageOf(error)) })
    // One bad file must not keep the rest of its session out.
    useImports.setState(({ jobs }) => ({ jobs: jobs.toSpliced(index, 1, first, ...rest) }))
    await send(index, first, signal)
  }
}

/** Files that come while others are being sent join the queue. */
export async function importFiles(files: File[]): Promise<void> {
  const added = await (await import('./session-jobs')).jobsOf(files)
  const before = useImports.getState()
  if (before.controller) return useImports.setState({ jobs: [...before.jobs, ...added] })
  const controller = new AbortController()
  const { pathname, search } = location
  const runShown = () => new URLSearchParams(location.search).get('run')
  useImports.setState({ jobs: added, controller, only: undefined })
  for (let index = 0, job; (job = useImports.getState().jobs[index]); index++) await send(index, job, controller.signal)

  const [only, ...others] = distinctRuns(useImports.getState().jobs.flatMap(({ report }) => report?.runs ?? []))
  // The imported run opens only if the person has not navigated elsewhere during the upload.
  const stayed = location.pathname === pathname && runShown() === new URLSearchParams(search).get('run')
  useImports.setState({ controller: undefined, only: stayed && others.length === 0 ? only?.id : undefined })
}

export const importText = (text: string): Promise<void> => importFiles([new File([text], 'Pasted text')])

export const clearImports = (): void => useImports.setState({ jobs: [], only: undefined })

import { plural } from '../../base/format'
import { filesOf } from '../../engine/imports/files/agent-folders'
import { CodingAgent } from '../../engine/imports/files/coding-agent'
import { findFiles } from '../../engine/imports/files/find-files'
import { followFiles, type FollowOptions } from '../../engine/imports/files/follow-files'
import type { Outcome } from '../../engine/imports/files/stamps'
import type { RunLabels } from '../../trace/labels/labels'
import { noteReport, withImportTarget } from './import'
import { harmless, note } from '../terminal/printed'
import { waitWithSignals } from '../terminal/wait-with-signals'

export interface ImportFlags {
  watch?: boolean
  json?: boolean
  label?: RunLabels
}

function noteOutcome(name: string, outcome: Outcome): void {
  if ('error' in outcome) note(outcome.error)
  else noteReport(name, outcome)
}

const printLine = (name: string, outcome: Outcome) => console.log(harmless(JSON.stringify({ name, ...outcome })))

/** Imports the files and keeps following them. With no path, it follows the usual folders of the coding agents. */
export async function watchPaths(paths: string[], { json, label }: ImportFlags): Promise<void> {
  const find = async () => (paths.length > 0 ? findFiles(paths) : CodingAgent.options.flatMap(filesOf))
  // A wrong path is an error here. Later, a folder that has gone may come back.
  await find()
  let hasCaughtUp = false
  const onCount: FollowOptions['onCount'] = ({ files, waiting }) => {
    if (hasCaughtUp || waiting > 0) return
    hasCaughtUp = true
    note(`Up to date with ${plural(files, 'file')}, and following them. Ctrl+C stops it.`)
  }
  const stopping = new AbortController()
  const options = { labels: label, signal: stopping.signal, onCount, onOutcome: json ? printLine : noteOutcome }
  await waitWithSignals(
    withImportTarget(({ context, importer }) => followFiles(context, find, { ...options, importer }), true),
    () => stopping,
  )
}

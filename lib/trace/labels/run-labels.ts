import { textOf } from '../../base/content'
import { labelsFrom, type RunLabels } from './labels'
import type { Run } from '../run'

/** The sources whose files come from one program, which is then their service. */
const CODING_AGENTS = ['claude-code', 'codex', 'gemini-cli', 'opencode', 'pi', 'cline']

/** How coding agents tell the model where they work. */
const FOLDER =
  /<cwd>([^<\n]+)<\/cwd>|^[ -]*(?:Primary working|Working) directory: (.+)$|^# Current Working Directory \((.+)\) Files$/m
const OPENING_ITEMS = 4

/** For a trace that names its folder only in what the model was sent, as the proxy's and those of older imports do. */
function folderOf({ main }: Run): string | undefined {
  const opening = main.items.slice(0, OPENING_ITEMS).flatMap((item) => ('content' in item ? textOf(item.content) : []))
  return FOLDER.exec([main.setup.system.text, ...opening].join('\n'))
    ?.slice(1)
    .find(Boolean)
}

/** The labels that a run's own events give. */
export function sourceLabelsOf(run: Run): RunLabels {
  const { imported, main } = run
  if (!imported) return labelsFrom([['user', main.setup.scenario.user]]) ?? {}
  const { service = CODING_AGENTS.find((agent) => agent === run.source), labels = {} } = imported
  return (
    labelsFrom([...Object.entries(labels), ['service', service], ['project', labels.project ?? folderOf(run)]]) ?? {}
  )
}

/** A label that a person gave wins over the source's. */
export const runLabelsOf = (run: Run): RunLabels => ({ ...sourceLabelsOf(run), ...run.annotations?.labels })

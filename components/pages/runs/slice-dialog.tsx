import { useRouter } from 'next/navigation'
import { useState } from 'react'
import { documentsOf } from '@/components/api/documents'
import { useApi } from '@/components/api/queries'
import { CommandField } from '@/components/setup/experiment/command-field'
import { addDesign, experimentAddress } from '@/components/state/experiment-drafts'
import { useFilter } from '@/components/state/run-filter'
import { Dialog } from '@/components/ui/dialog'
import { type Bound, Select, TextField } from '@/components/ui/fields/fields'
import { Notice, Pending } from '@/components/ui/notice'
import { WHAT_IF_CAVEAT } from '@/lib/cost/what-if/what-if'
import { holdsMessage } from '@/lib/experiments/command/command-line'
import {
  type AgentCommand,
  bestOf,
  FROZEN_WARNING,
  halvesOf,
  NO_SAVING,
  type Proposal,
  riskOf,
  savingOf,
  sliceDesign,
} from '@/lib/experiments/slices/proposal'

/** By project, so that each is asked for once. */
const agents = documentsOf<AgentCommand>('agent-command')

const WAYS = [
  ['command', 'My own agent'],
  ['frozen', 'The recorded results'],
] as const

function Candidates({ proposal, value: names, onChange }: Bound<string[]> & { proposal: Proposal }) {
  return (
    <ul aria-label="Candidates" className="divide-y rounded-lg border">
      {proposal.candidates.map((candidate) => {
        const { name, policy, saved } = candidate
        return (
          <li key={name}>
            <label className="grid cursor-pointer grid-cols-[auto_7rem_1fr] items-center gap-x-3 px-3 py-1.5 hover:bg-sunken sm:grid-cols-[auto_7rem_11rem_1fr]">
              <input
                type="checkbox"
                className="size-3.5"
                checked={names.includes(name)}
                onChange={({ target }) =>
                  onChange(target.checked ? [...names, name] : names.filter((other) => other !== name))
                }
              />
              <code title={policy}>{name}</code>
              <span className={`tabular-nums ${saved > 0 ? 'text-good' : 'text-bad'}`}>
                {savingOf(proposal, candidate)}
              </span>
              <span className="wrap-anywhere text-muted max-sm:col-span-full">{riskOf(proposal, candidate)}</span>
            </label>
          </li>
        )
      })}
    </ul>
  )
}

function AgentFields({ value: agent, onChange }: Bound<AgentCommand>) {
  return (
    <div className="grid gap-3 sm:grid-cols-[3fr_2fr]">
      <CommandField
        label="Command"
        placeholder="python agent.py {message}"
        hint="{message} is the task, after its earlier messages if it has any. It is kept for this project."
        value={agent.command}
        onChange={(command) => onChange({ ...agent, command })}
      />
      <TextField
        label="Folder"
        placeholder="Where Turnscope was started"
        value={agent.cwd ?? ''}
        onChange={(cwd) => onChange({ ...agent, cwd: cwd.trim() ? cwd : undefined })}
      />
    </div>
  )
}

/** Proposes slices of a tool from the runs under the page's filter, and drafts the experiment that confirms them. */
export function SliceDialog({ tool, onClose }: { tool: string; onClose: () => void }) {
  const router = useRouter()
  const { data: proposal, error } = useApi('POST /api/experiments/compare/slices', {
    body: { tool, filter: useFilter() },
  })
  const [ticked, setTicked] = useState<string[]>()
  const [chosenWay, setWay] = useState<(typeof WAYS)[number][0]>()
  const known = agents.useAll()
  const title = `Slices of ${tool}`
  if (!proposal)
    return (
      <Dialog wide title={title} onClose={onClose}>
        <Pending error={error}>Reading its runs…</Pending>
      </Dialog>
    )

  const { candidates, source, project = 'none' } = proposal
  const best = bestOf(proposal)
  const names = ticked ?? best.map(({ name }) => name)
  const way = chosenWay ?? (source === 'proxy' ? 'command' : 'frozen')
  const agent = way === 'command' ? (known.get(project) ?? { command: [] }) : undefined
  const missing =
    (names.length === 0 && (best.length > 0 ? 'Tick a candidate.' : `${NO_SAVING} Tick one to try it anyway.`)) ||
    (agent && !agent.command.some(holdsMessage) && 'Give a command with {message}.')
  const chosen = candidates.filter(({ name }) => names.includes(name))
  const setUp = () => router.push(experimentAddress({ draft: addDesign(sliceDesign(proposal, chosen, agent)) }))
  return (
    <Dialog
      wide
      title={title}
      onClose={onClose}
      footer={<span className="mr-auto text-muted">{missing || 'You review it before anything runs.'}</span>}
      action={{ verb: 'Set up the experiment', disabled: Boolean(missing) }}
      onSubmit={setUp}
    >
      <p>{halvesOf(proposal)}</p>
      <Candidates proposal={proposal} value={names} onChange={setTicked} />
      <p className="text-xs text-muted">
        {WHAT_IF_CAVEAT} A window is priced with one fetch. Each further candidate needs more tasks for a verdict.
      </p>
      {source !== 'loop' && (
        <>
          <Select label="Confirm with" className="w-56" value={way} options={WAYS} onChange={setWay} />
          {agent ? (
            <AgentFields value={agent} onChange={(next) => agents.set(project, next)} />
          ) : (
            <Notice>{FROZEN_WARNING}</Notice>
          )}
        </>
      )}
    </Dialog>
  )
}

import { z } from 'zod'
import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { type Engine, withEngine } from '../../engine/engine'
import { proposeSlices } from '../../engine/experiments/slices/propose'
import { overviewOf } from '../../engine/runs/overview'
import {
  bestOf,
  FROZEN_WARNING,
  halvesOf,
  NO_SAVING,
  type Proposal,
  riskOf,
  savingOf,
  sliceDesign,
} from '../../experiments/slices/proposal'
import type { RunLabels } from '../../trace/labels/labels'
import { filterLabelsOf, type RunFilter } from '../../trace/listing/run-filter'
import { compareCommand, type CompareFlags, runDesign } from './compare'
import { numeric } from '../scenario-flags'
import { note, type Printed, table } from '../terminal/printed'

interface SliceFlags extends CompareFlags {
  label?: RunLabels
  try?: string
  confirm?: boolean
}

async function fattestTool(engine: Engine, filter: RunFilter): Promise<string> {
  const [fattest] = (await overviewOf(engine, filter)).tools.toSorted((a, b) => b.size - a.size)
  if (!fattest) throw new InputError('No stored run has a tool call. Record some with: turnscope record -- COMMAND')
  return fattest.tool
}

function describe(proposal: Proposal): string {
  const rows = proposal.candidates.map((each) => [each.name, savingOf(proposal, each), riskOf(proposal, each)])
  return `${table([[`Slice of ${proposal.tool}`, 'Would have', 'Note'], ...rows])}\n\n${halvesOf(proposal)}`
}

export const sliceCommand = (given: string | undefined, flags: SliceFlags): Promise<Printed> =>
  flags.resume
    ? compareCommand(undefined, flags)
    : withEngine(async (engine) => {
        const count = parseWith(z.int('expected a whole number').positive().optional(), numeric(flags.try), '--try')
        const labels = filterLabelsOf(flags.label).map(([, value]) => value)
        const filter = { label: labels.join('\n') }
        const proposal = await proposeSlices(engine, { tool: given ?? (await fattestTool(engine, filter)), filter })
        const { tool, runs, unit, bill, candidates, source } = proposal
        const found = { tool, runs, unit, bill, candidates }
        const { command, confirm, save, ship, estimate, out } = flags
        const chosen = count === undefined ? bestOf(proposal) : candidates.slice(0, count)
        if (chosen.length === 0)
          return { json: found, text: `${describe(proposal)}\n${NO_SAVING} To confirm one anyway, pass --try 1.` }
        if (!(command ?? confirm ?? save ?? estimate)) {
          const own =
            'on your own agent by adding: -- COMMAND "{message}". Or add --confirm, to use the recorded results.'
          const next = `Confirm the first ${source === 'loop' ? 'with --confirm.' : own}`
          if (ship ?? out) throw new InputError(`--${ship ? 'ship' : 'out'} needs an experiment. ${next}`)
          return { json: found, text: `${describe(proposal)}\n${next}` }
        }
        note(`${describe(proposal)}\n`)
        if (!command && source !== 'loop') note(FROZEN_WARNING)
        const drafted = sliceDesign(proposal, chosen, command && { command })
        const printed = await runDesign(engine, drafted, flags)
        return { ...printed, json: Object.assign({ slices: found }, printed.json) }
      })

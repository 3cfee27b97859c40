import { z } from 'zod'
import { formatCount, formatUsd, plural } from '../../base/format'
import { formatShare } from '../../cost/bill-words'
import { Scenario } from '../../scenario/scenario'
import { type Design, Task } from '../compare/design'
import { formatRate } from '../report-text'
import { LEAST_SAVING } from '../verdict/finding'

/** Enough to ship at the default acceptable loss. Further tasks are held in reserve. */
const FIRST_TASKS = 100
const MOST_NAMED = 12

export const Candidate = z.object({
  name: z.string(),
  kind: z.enum(['pick', 'compact', 'window']),
  policy: z.string().describe('As a variant takes it.'),
  fields: z.array(z.string()).optional().describe('What a `pick` keeps.'),
  saved: z.number().describe('Of `bill`. A window is priced with one fetch for each paged result.'),
  lossy: z.number().describe('The runs that used text which it does not show at first.'),
})
export type Candidate = z.infer<typeof Candidate>

/** How the person's own agent is started. */
export type AgentCommand = Required<Pick<Design, 'command'>> & Pick<Design, 'cwd'>

export const Proposal = z.object({
  tool: z.string(),
  runs: z.number().describe('The first half, which the candidates were made and priced on.'),
  unit: z.enum(['usd', 'example', 'tokens']),
  bill: z.number().describe('Of the first half.'),
  candidates: z.array(Candidate).describe('The most promising first.'),
  scenario: Scenario,
  tasks: z.array(Task).describe('From the other half.'),
  source: z.enum(['loop', 'proxy', 'trace']),
  project: z.string().optional(),
  scripted: Scenario.optional().describe('The script that answered the recorded agent.'),
})
export type Proposal = z.infer<typeof Proposal>

const amountOf = ({ unit }: Proposal, amount: number): string =>
  unit === 'tokens' ? plural(Math.round(amount), 'token') : formatUsd(amount)

export const savingOf = (proposal: Proposal, { saved }: Candidate): string =>
  `${saved < 0 ? 'adds' : 'saves'} ${formatShare(Math.abs(saved) / proposal.bill)} (${amountOf(proposal, Math.abs(saved))})`

export function riskOf({ runs }: Proposal, { kind, fields = [], lossy }: Candidate): string {
  const share = `${formatCount(lossy)} of ${plural(runs, 'run')}`
  if (kind === 'compact') return 'Keeps every value'
  if (kind === 'window') return lossy > 0 ? `${share} would have had to fetch` : 'No run is seen to need a second page'
  const others = fields.length > MOST_NAMED ? ` and ${formatCount(fields.length - MOST_NAMED)} more` : ''
  return `Keeps ${fields.slice(0, MOST_NAMED).join(', ')}${others}${lossy > 0 ? `. ${share} used text that it drops` : ''}`
}

export const halvesOf = (proposal: Proposal): string =>
  `Chosen on ${plural(proposal.runs, 'run')}, whose bill was ${amountOf(proposal, proposal.bill)}${proposal.unit === 'example' ? ' at the example price' : ''}. The experiment confirms on ${plural(proposal.tasks.length, 'other question')}.`

/** The candidate to confirm, unless it would have saved too little to ship. */
export const bestOf = ({ candidates, bill }: Proposal): Candidate[] =>
  candidates.slice(0, 1).filter(({ saved }) => saved >= bill * LEAST_SAVING)

export const NO_SAVING = `None would have saved ${formatRate(LEAST_SAVING)} of the bill.`

export const FROZEN_WARNING =
  'Results are frozen: the model runs in Turnscope’s loop, and each call gets the result that was recorded for it. Your agent’s own code and tools are not tested.'

/** A command is given one message, so a task's earlier ones go before it. */
const forCommand = ({ earlier = [], message, expect, from }: Task): Task => ({
  message: [...earlier, message].join('\n\n'),
  expect,
  from,
})

/** The experiment that confirms candidates on the runs that they were not made from. */
export function sliceDesign(proposal: Proposal, chosen: Candidate[], agent?: AgentCommand): Design {
  const { tool, scenario, scripted } = proposal
  const tasks = agent ? proposal.tasks.map(forCommand) : proposal.tasks
  return {
    version: 1,
    name: `A slice of ${tool}`,
    ...(agent ? { ...agent, scripted, scenario: Scenario.parse({ model: scenario.model }) } : { scenario }),
    tasks: tasks.slice(0, FIRST_TASKS),
    reserve: tasks.length > FIRST_TASKS ? tasks.slice(FIRST_TASKS) : undefined,
    expect: [],
    repeats: 1,
    variants: [{ name: 'original' }, ...chosen.map(({ name, policy }) => ({ name, policy: [policy] }))],
  }
}

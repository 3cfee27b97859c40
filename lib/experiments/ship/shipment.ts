import { formatUsd } from '../../base/format'
import { shellWord } from '../../base/shell-word'
import { writeYaml } from '../../base/write-yaml'
import type { Variant } from '../../scenario/variant'
import { writeVariant } from '../../scenario/variant-file'
import { serverLineOf } from '../../tools/config/mcp-config'
import { unappliedNote } from '../../variants/unapplied'
import { Limit } from '../attempt'
import type { CompareExperiment } from '../compare/comparison'
import { acceptableLossOf, type Design } from '../compare/design'
import type { CompareReport } from '../compare/report'
import { countRecordings } from '../compare/shared-setup'
import { itemAt } from '../selection/selection'
import { FROZEN_WARNING } from '../slices/proposal'

export const VARIANT_FILE = 'variant.yaml'
export const GUARD_FILE = 'guard.yaml'
export const SERVER_PLACEHOLDER = 'YOUR_SERVER'
/** The guard fails when a run costs this much more than was measured, or half of the saving is gone. */
const COST_ROOM = 1.25

/** Where the files are, as each line must name them. An MCP client starts its servers in a folder of its own. */
export interface Places {
  variant: string
  guard: string
  fullVariant: string
  /** The command or address of the MCP server that has the tool. */
  server: string
}

export interface Way {
  name: 'Proxy' | 'MCP' | 'Function' | 'CI'
  about: string
  lines: string
  cautions: string[]
}

const present = (...texts: (string | false | undefined)[]) => texts.flatMap((text) => text || [])

export const shippedVariant = ({ spec }: CompareExperiment, index: number): Variant => ({
  ...itemAt(spec.design.variants, index),
  name: itemAt(spec.variants, index).name,
})

export const variantText = (experiment: CompareExperiment, index: number): string =>
  writeVariant(shippedVariant(experiment, index))

const isFullPath = (path = '') => /^([a-z]:)?[\\/]/i.test(path)

/** The tasks that proved it, under it alone. A folder of this machine's would not be there in CI. */
export function guardDesign(experiment: CompareExperiment, index: number): Design {
  const { design } = experiment.spec
  const cwd = isFullPath(design.cwd) ? undefined : design.cwd
  return { ...design, cwd, reserve: undefined, variants: [shippedVariant(experiment, index)] }
}

/** The line that starts the scenario's MCP server, if it has just one. */
export function serverOf({ spec: { design } }: CompareExperiment): string | undefined {
  const [server, other] = Object.values(design.scenario.servers)
  return server && !other ? serverLineOf(server) : undefined
}

function guardWay({ spec }: CompareExperiment, report: CompareReport, index: number, places: Places): Way {
  const { design, approve } = spec
  const before = itemAt(report.variants, 0)
  const after = itemAt(report.variants, index)
  const was = before.success.value ?? 0
  const is = after.success.value ?? 0
  const minPass = Math.max(1, Math.floor(100 * Math.min(is, was - acceptableLossOf(design) / 100) + 1e-9))
  const cost = after.costUsd.value ?? 0
  const full = before.costUsd.value ?? 0
  const most = Number(Math.min(cost * COST_ROOM, full > cost ? (cost + full) / 2 : Infinity).toPrecision(3))
  const isPriced = report.unit === 'usd'
  // Under its limit of spending the job would stop early, and fail for that.
  const usual = Limit.parse({})
  const usd = 2 * after.total.costUsd
  const tokens = 2 * after.total.unpricedTokens
  const flags = present(
    `--variant ${shellWord(places.variant)} --trust --min-pass ${minPass}%`,
    isPriced && `--max-mean-cost ${Math.max(most, cost)}`,
    typeof approve === 'string' && `--approve ${approve}`,
    usd > (usual.costUsd ?? Infinity) && `--spend ${Math.ceil(usd)}`,
    tokens > (usual.tokens ?? Infinity) && `--spend-tokens ${Math.ceil(tokens)}`,
    '--out junit.xml --out summary.md',
  )
  return {
    name: 'CI',
    about: `Steps for a GitHub Actions job that has turnscope and your keys; any CI can run the first line. It fails below ${minPass}% success${isPriced ? `, or above ${formatUsd(Math.max(most, cost))} a run` : ''}, and writes JUnit and Markdown.`,
    lines: writeYaml([
      { run: `turnscope compare ${shellWord(places.guard)} ${flags.join(' ')}` },
      { run: 'cat summary.md >> "$GITHUB_STEP_SUMMARY"', if: 'always()' },
    ]).trimEnd(),
    cautions: present(
      !design.command && countRecordings(design.scenario) > 0 && FROZEN_WARNING,
      !isPriced && 'The model has no price, so cost is not guarded. Set one with: turnscope prices set MODEL IN,OUT',
      approve === 'all' && 'Like the experiment, it approves every call, also those that change an outside system.',
      Array.isArray(approve) &&
        approve.length > 0 &&
        `The experiment approved ${approve.join(', ')}, which this job denies unless you add --approve all.`,
      isFullPath(design.cwd) && `Run it in your agent’s folder, which here is ${design.cwd}.`,
    ),
  }
}

/** The exact lines that put a variant to work, and that keep it working. */
export function waysToShip(experiment: CompareExperiment, report: CompareReport, index: number, places: Places): Way[] {
  const variant = shippedVariant(experiment, index)
  const args = ['mcp', '--mcp', places.server, '--variant', places.fullVariant]
  return [
    {
      name: 'Proxy',
      about:
        'It prints the base URLs to give your agent. The label lets you confirm the saving on the Runs page; with --no-record in its place, no conversation is stored.',
      lines: `turnscope proxy --variant ${shellWord(places.variant)} --label slice=on`,
      cautions: present(unappliedNote(variant, 'proxy')),
    },
    {
      name: 'MCP',
      about:
        'In the client’s configuration, this takes the place of the server that has the tool, whose command or address follows --mcp. The file must name the tool as that server does, without a prefix that the client adds.',
      lines: `{
  "mcpServers": {
    "sliced": { "command": "turnscope", "args": [${args.map((word) => JSON.stringify(word)).join(', ')}] }
  }
}`,
      cautions: present(unappliedNote(variant, 'mcp')),
    },
    {
      name: 'Function',
      about: 'For Node, with no proxy. Each of myTools is { name, description, parameters }, and runMyTool runs one.',
      lines: `import { readFileSync } from 'node:fs'
import { applyVariant } from 'turnscope'

const slim = applyVariant(readFileSync(${JSON.stringify(places.variant)}, 'utf8'), myTools)

// Offer slim.tools to the model, and answer each of its calls with this.
export const answer = async (name, args) =>
  slim.answer(name, args) ?? slim.observe(name, await runMyTool(slim.ownName(name), args))`,
      cautions: present(unappliedNote(variant, 'function')),
    },
    guardWay(experiment, report, index, places),
  ]
}

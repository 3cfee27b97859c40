import { plural, preview } from '../../base/format'
import { InputError } from '../../base/input-error'
import { groupBy } from '../../base/sum'
import { requestContext, withEngine } from '../../engine/engine'
import { diffSnapshots, takeSnapshot } from '../../engine/setup/catalog'
import type { Access } from '../../engine/access'
import { Scenario } from '../../scenario/scenario'
import { serversLine } from '../../tools/config/build-variant'
import { type CatalogChange, tallyChanges, tokensSentence } from '../../tools/diff/diff-catalogs'
import { readSnapshot } from '../../tools/diff/read-snapshot'
import { type Snapshot, snapshotText } from '../../tools/diff/snapshot'
import { readTextFile } from '../files/read-text-file'
import { writeTextFile } from '../files/write-text-file'
import { applyFlags, type ScenarioFlags } from '../scenario-flags'
import type { Printed } from '../terminal/printed'
import { typedServers } from './typed-servers'

interface CatalogFlags extends Pick<ScenarioFlags, 'mcp' | 'mcpConfig' | 'header' | 'env'> {
  out?: string
  against?: string
  againstMcp?: string[]
}

interface Side {
  name: string
  snapshot: Snapshot
}

const filed = async (file: string): Promise<Side> => ({
  name: file,
  snapshot: readSnapshot(await readTextFile(file), file),
})

/** Each side has an engine of its own, so the first build has ended before the second starts. */
const served = (servers: Scenario['servers'], access: Access): Promise<Side> =>
  withEngine(async (engine) => ({
    name: serversLine(servers),
    snapshot: await takeSnapshot(requestContext(engine, access), { servers, tools: [] }),
  }))

async function firstSide(file: string | undefined, { mcp, mcpConfig, header, env }: CatalogFlags): Promise<Side> {
  if (file !== undefined && (mcp ?? mcpConfig))
    throw new InputError(`Give ${file} or a server, not both. To compare the two, pass the server as --against-mcp.`)
  if (file !== undefined) return filed(file)
  if (!mcp && !mcpConfig) throw new InputError('Name a catalog file, or a server with --mcp.')
  const { scenario, access } = await applyFlags(Scenario.parse({}), { mcp, mcpConfig, header, env })
  return served(scenario.servers, access)
}

async function written({ snapshot }: Side, out: string | undefined): Promise<Printed> {
  const text = snapshotText(snapshot)
  const json: unknown = JSON.parse(text)
  if (out === undefined) return { json, text: text.trimEnd() }
  await writeTextFile(out, text)
  return { json, text: `Wrote ${plural(snapshot.tools.length, 'tool')} to ${out}.` }
}

const describe = (changes: CatalogChange[]): string[] =>
  [...groupBy(changes, ({ tool }) => tool)].map(([tool, own]) =>
    [
      tool === null ? 'The server' : preview(tool, 130),
      ...own.flatMap(({ kind, message, before, after }) => [
        `  ${kind.padEnd(8)}  ${preview(message, 500)}`,
        ...(before ? [`    - ${preview(before, 1000)}`] : []),
        ...(after ? [`    + ${preview(after, 1000)}`] : []),
      ]),
    ].join('\n'),
  )

export async function catalogCommand(file: string | undefined, flags: CatalogFlags): Promise<Printed> {
  const { out, against, againstMcp } = flags
  if ([out, against, againstMcp].filter((flag) => flag !== undefined).length > 1)
    throw new InputError('Pass only one of --out, --against and --against-mcp.')
  const first = await firstSide(file, flags)
  const access: Access = { keys: {}, secrets: {}, agreed: [] }
  if (against === undefined && !againstMcp) return written(first, out)
  const second = await (against === undefined
    ? served(typedServers(againstMcp ?? [], flags, access), access)
    : filed(against))
  const diff = diffSnapshots(first.snapshot, second.snapshot)
  const summary = `From ${first.name} to ${second.name}\n${tallyChanges(diff.changes)}. ${tokensSentence(diff.tokens)}`
  return {
    json: diff,
    text: [...describe(diff.changes), summary].join('\n\n'),
    status: diff.changes.some(({ breaking }) => breaking) ? 1 : 0,
  }
}

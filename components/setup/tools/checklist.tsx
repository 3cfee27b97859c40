import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { useNavigate } from '@/components/state/tools-store'
import { LinkButton } from '@/components/ui/button'
import { Select, Switch } from '@/components/ui/fields/fields'
import { LongList } from '@/components/ui/long-list'
import { TableHead } from '@/components/ui/table-head'
import { plural } from '@/lib/base/format'
import { Effect, isPersonal, overrideOf, type ToolContract, type ToolOverride } from '@/lib/scenario/tool'
import { offeredArguments } from '@/lib/tools/catalog'
import type { McpStatus } from '@/lib/tools/mcp/status'
import { toolKeyOf } from '@/lib/tools/tool-names'
import { overrideTool, withOverride } from './tool-settings'

const HEADINGS = [
  ['Tool', 'min-w-48'],
  'It declares',
  ['Side effect', 'w-44'],
  ['Personal', 'w-44'],
  ['Untrusted', 'w-20'],
] as const

const argumentsOf = (tool: ToolContract) => Object.keys(offeredArguments(tool))

/** Which argument the loop overwrites with the signed-in person's id. */
export function IdentitySelect({ tool, bare }: { tool: ToolContract; bare?: boolean }) {
  const { identity = tool.identity } = overrideOf(useScenario().overrides, tool)
  const [carrier = ''] = Object.keys(identity)
  return (
    <Select
      bare={bare}
      label={bare ? `Identity argument of ${tool.name}` : 'Personal: the argument that carries the identity'}
      value={carrier}
      options={[['', 'Not personal'], ...new Set([...argumentsOf(tool), ...Object.keys(identity)])]}
      onChange={(name) => overrideTool(tool, { identity: name ? { [name]: 'user' } : {} })}
    />
  )
}

function declaredBy(hints: McpStatus['tools'][number] | undefined): string {
  const { readOnlyHint = null, destructiveHint, openWorldHint } = hints ?? {}
  const effect = readOnlyHint ? 'read-only' : destructiveHint ? 'destructive' : readOnlyHint === false && 'writes'
  return (
    [effect, openWorldHint ? 'open world' : openWorldHint === false && 'closed world'].filter(Boolean).join(', ') ||
    'nothing'
  )
}

function WholeServer({ name, tools }: { name: string; tools: ToolContract[] }) {
  const { overrides } = useScenario()
  const whole = overrides[`${name}/*`] ?? {}
  const forEach = (start: typeof overrides, some: ToolContract[], change: ToolOverride) =>
    some.reduce((all, { source }) => withOverride(all, toolKeyOf(source), change), start)
  const set = (change: ToolOverride, cleared: ToolOverride) =>
    editScenario({ overrides: forEach(withOverride(overrides, `${name}/*`, change), tools, cleared) })
  // Per tool, since the loop would write the argument even into a tool that does not take it.
  const setCarrier = (carrier: string) => {
    const takers = tools.filter((tool) => argumentsOf(tool).includes(carrier))
    editScenario({ overrides: forEach(overrides, takers, { identity: { [carrier]: 'user' } }) })
  }
  return (
    <tr className="bg-sunken">
      <td colSpan={2} className="font-medium">
        The whole server
      </td>
      <td>
        <Select
          bare
          label="Side effect of every tool"
          value={whole.effect ?? ''}
          options={[['', 'As each declares'], ...Effect.options]}
          onChange={(effect) => set({ effect: effect || undefined }, { effect: undefined })}
        />
      </td>
      <td>
        <Select
          bare
          label="Identity argument of every tool that has it"
          value=""
          options={[['', 'Each tool with…'], ...new Set(tools.flatMap(argumentsOf).toSorted())]}
          onChange={setCarrier}
        />
      </td>
      <td>
        <Switch
          bare
          label="Every result is untrusted"
          value={whole.untrusted ?? false}
          onChange={(on) => set({ untrusted: on || undefined }, { untrusted: undefined })}
        />
      </td>
    </tr>
  )
}

/** Classes a server's tools. It starts from what they declare, which is only the server's word. */
export function Checklist({ status: { name, state, tools: declared } }: { status: McpStatus }) {
  const navigate = useNavigate()
  const { overrides, user } = useScenario()
  const tools = (usePreview().preview?.catalog ?? [])
    .filter(({ source }) => source.server === name)
    .map((tool) => ({ ...tool, ...overrideOf(overrides, tool) }))
  if (tools.length === 0) {
    const isEmpty = state === 'connected' && declared.length === 0
    const words = isEmpty ? 'This server lists no tools.' : 'Its tools appear here once it is connected.'
    return (
      <p className="p-3.5 text-muted">
        {state === 'connecting' ? 'Connecting. A first download can take a minute.' : words}
      </p>
    )
  }
  const hints = new Map(declared.map((tool) => [tool.name, tool]))
  const waiting = tools.filter((tool) => tool.effect === 'consequential').length
  return (
    <>
      <div className="max-w-3xl space-y-1 p-3.5 pb-2 text-muted">
        <p>
          <span className="font-medium text-ink">
            {waiting} of {plural(tools.length, 'tool')} will wait for your approval.
          </span>{' '}
          Read-only tools run freely, and reversible ones run unasked and are audited. A personal tool has the signed-in
          person's id written into one argument. Untrusted results are marked as outside text.
        </p>
        {user === undefined && tools.some(isPersonal) && (
          <p className="text-guard">
            Nobody is signed in, so personal tools are refused. Name someone under Setup, Person in the playground.
          </p>
        )}
      </div>
      <table
        aria-label="Checklist"
        aria-rowcount={tools.length + 2}
        className="data-table min-w-190 [&_td]:py-1 [&_th]:z-10"
      >
        <TableHead headings={HEADINGS} />
        <tbody>
          <WholeServer name={name} tools={tools} />
        </tbody>
        <LongList as="tbody" items={tools} rowHeight={41} keyOf={(tool) => tool.source.name}>
          {(tool, row, index) => (
            <tr {...row} aria-rowindex={index + 3}>
              <td>
                <LinkButton
                  className="min-h-6 text-left font-mono text-xs wrap-anywhere"
                  onClick={() => navigate({ tool: toolKeyOf(tool.source) })}
                >
                  {tool.name}
                </LinkButton>
              </td>
              <td className="text-muted">{declaredBy(hints.get(tool.source.name))}</td>
              <td>
                <Select
                  bare
                  label={`Side effect of ${tool.name}`}
                  value={tool.effect}
                  options={Effect.options}
                  onChange={(effect) => overrideTool(tool, { effect })}
                />
              </td>
              <td>
                <IdentitySelect bare tool={tool} />
              </td>
              <td>
                <Switch
                  bare
                  label={`Results of ${tool.name} are untrusted`}
                  value={tool.untrusted}
                  onChange={(untrusted) => overrideTool(tool, { untrusted })}
                />
              </td>
            </tr>
          )}
        </LongList>
      </table>
    </>
  )
}

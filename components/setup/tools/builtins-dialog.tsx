import { useApi } from '@/components/api/queries'
import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { currentCatalog } from '@/components/state/scenario/use-preview'
import { closeDialog } from '@/components/state/tools-store'
import { Dialog } from '@/components/ui/dialog'
import { Switch } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { Section } from '@/components/ui/section'
import { isPersonal, type ToolContract } from '@/lib/scenario/tool'
import { removeTools } from '@/lib/tools/tool-names'
import { SearchDocuments } from './search-documents'

function BuiltinSwitch({ tool: { name, description } }: { tool: ToolContract }) {
  const scenario = useScenario()
  const on = scenario.builtins.includes(name)
  const isTaken =
    !on &&
    currentCatalog().some(
      (tool) => tool.name === name && tool.source.kind !== 'builtin' && tool.source.server === undefined,
    )
  const toggle = () =>
    editScenario(
      on
        ? removeTools(scenario, currentCatalog(), (source) => source.name === name)
        : { builtins: [...scenario.builtins, name] },
    )
  if (isTaken) return <p className="pl-9 text-muted">{name}: one of your tools has this name.</p>
  return (
    <>
      <Switch label={name} hint={description.split(/(?<=\.) /)[0]} value={on} onChange={toggle} />
      {on && name === 'search_documents' && (
        <div className="py-1 pl-9">
          <SearchDocuments />
        </div>
      )}
    </>
  )
}

export function BuiltinsDialog() {
  const { data, error } = useApi('GET /api/tools/builtins', {})
  const group = (title: string, personal: boolean) => (
    <Section title={title}>
      {data?.tools
        .filter((tool) => isPersonal(tool) === personal)
        .map((tool) => (
          <BuiltinSwitch key={tool.name} tool={tool} />
        ))}
    </Section>
  )
  return (
    <Dialog title="Built-in tools" onClose={closeDialog} action={{ verb: 'Done', onClick: closeDialog }}>
      {error ? (
        <Notice bad>{error}</Notice>
      ) : (
        <p className="text-muted">
          {data ? 'Removing one also removes the overrides, faults and access rules that name it.' : 'Loading…'}
        </p>
      )}
      {data && group('For any scenario', false)}
      {data && group("Over the scenario's people and sample data", true)}
    </Dialog>
  )
}

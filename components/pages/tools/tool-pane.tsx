import { Pencil, Trash2 } from 'lucide-react'
import { useFindingsOf } from '@/components/setup/lint/lint-store'
import { LintCounts } from '@/components/setup/lint/severity'
import { ContractTab } from '@/components/setup/tools/contract-tab'
import { SecretFields } from '@/components/setup/tools/secret-fields'
import { SentTab } from '@/components/setup/tools/sent-tab'
import { WordingTab } from '@/components/setup/tools/wording-tab'
import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { currentCatalog } from '@/components/state/scenario/use-preview'
import { openDialog, useNavigate, useToolsPage } from '@/components/state/tools-store'
import { Button } from '@/components/ui/button'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { ToolChips } from '@/components/ui/content/tool-chips'
import { Notice } from '@/components/ui/notice'
import { Tabs } from '@/components/ui/tabs'
import { formatCount } from '@/lib/base/format'
import type { PreviewedTool } from '@/lib/engine/setup/preview-setup'
import { whyClosed } from '@/lib/guards/allowlist'
import { toolReferences } from '@/lib/tools/config/secret-references'
import { removeTools } from '@/lib/tools/tool-names'
import { CallTab } from './call-tab'

export function ToolPane({ tool }: { tool: PreviewedTool }) {
  const navigate = useNavigate()
  const scenario = useScenario()
  const tab = useToolsPage((state) => state.tab)
  const { source } = tool
  const defined = source.server === undefined ? scenario.tools.find(({ name }) => name === source.name) : undefined
  const closed = whyClosed(tool, scenario)
  const findings = useFindingsOf(tool)
  const remove = () => {
    editScenario(removeTools(scenario, currentCatalog(), ({ name }) => name === source.name))
    navigate({})
  }
  const tabs = [
    { name: 'Contract', content: <ContractTab tool={tool} defined={defined} /> },
    { name: 'Wording', badge: <LintCounts findings={findings} />, content: <WordingTab tool={tool} /> },
    { name: 'As sent', content: <SentTab tool={tool} /> },
    { name: 'Call by hand', content: <CallTab tool={tool} /> },
  ]
  return (
    <>
      <div className="space-y-2.5 p-3.5 pb-1.5">
        <div className="flex min-h-8 flex-wrap items-center gap-2">
          <h2 className="font-mono text-base font-semibold wrap-anywhere">{tool.name}</h2>
          <ToolChips tool={tool} />
          <span className="mr-auto text-muted tabular-nums">≈ {formatCount(tool.tokens)} tokens</span>
          {defined && (
            <Button icon={Pencil} onClick={() => openDialog({ kind: 'tool', tool: defined })}>
              Edit
            </Button>
          )}
          {source.server === undefined && (
            <ConfirmButton
              icon={Trash2}
              label="Remove the tool"
              verb="Remove"
              question={`Remove ${tool.name}?`}
              detail="It leaves this scenario, with the overrides, faults and access rules that name it."
              onConfirm={remove}
            />
          )}
        </div>
        {closed && <Notice>The model is not sent this tool, and calls to it are refused: it is {closed}.</Notice>}
        {defined && <SecretFields onlyMissing names={toolReferences(defined)} />}
      </div>
      <Tabs label="Tool" tabs={tabs} value={tab} onChange={(name) => useToolsPage.setState({ tab: name })} />
    </>
  )
}

import { useRouter } from 'next/navigation'
import { overrideTool } from '@/components/setup/tools/tool-settings'
import { editScenario, openDraft, useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { Button } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { Facts } from '@/components/ui/content/facts'
import { ToolChips } from '@/components/ui/content/tool-chips'
import { TextArea } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { type Json, isJsonObject } from '@/lib/base/content'
import { formatCount } from '@/lib/base/format'
import { isApprovalMandatory, whyClosed } from '@/lib/guards/allowlist'
import { isPersonal, overrideOf, type ToolContract } from '@/lib/scenario/tool'
import { propertiesOf } from '@/lib/tools/catalog'

const inWords = (shape: Json | undefined) =>
  typeof shape === 'object' ? JSON.stringify(shape) : String(shape ?? 'not stated')

const argumentsOf = (parameters: ToolContract['parameters']) =>
  Object.entries(propertiesOf(parameters))
    .map(([name, schema]) => `${name}: ${inWords(isJsonObject(schema) ? schema.type : schema)}`)
    .join(', ')

function Contract({ tool }: { tool: ToolContract }) {
  const scenario = useScenario()
  const closed = whyClosed(tool, scenario)
  const parts = {
    Schema: argumentsOf(tool.parameters) || 'no arguments',
    Result: inWords(tool.returns),
    Errors: inWords(tool.errors),
    Scope: isPersonal(tool) ? `personal, by ${Object.keys(tool.identity).join(', ')}` : 'neutral',
    Timeout: `${tool.timeoutSeconds} s`,
    Retries: formatCount(tool.retries),
  }
  return (
    <li className="space-y-1.5 border-t pt-3">
      <h3 className="flex flex-wrap items-center gap-1">
        <code className="mr-1 text-xs font-semibold wrap-anywhere">{tool.name}</code>
        <ToolChips tool={tool} />
        {isApprovalMandatory(tool, scenario) && <Chip tone="warn">always asks</Chip>}
      </h3>
      {closed && <p className="text-xs text-guard">It is {closed}, so the model is not sent it.</p>}
      <TextArea
        bare
        label={`Description of ${tool.name}`}
        value={overrideOf(scenario.overrides, tool).description ?? tool.description}
        onChange={(description) => overrideTool(tool, { description })}
      />
      <div className="text-xs">
        <Facts rows={Object.entries(parts)} />
      </div>
    </li>
  )
}

/** The system prompt and each tool's contract. What the model is sent can be edited, until a switch is flipped. */
export function LessonTools() {
  const scenario = useScenario()
  const { preview, problems } = usePreview()
  const router = useRouter()
  const copy = () => {
    openDraft(scenario)
    router.push('/')
  }
  return (
    <div className="space-y-3 p-3.5">
      <TextArea label="System prompt" value={scenario.system} onChange={(system) => editScenario({ system })} />
      {problems.map((problem) => (
        <Notice key={problem}>{problem}</Notice>
      ))}
      {preview?.catalog.length === 0 && <p className="text-muted">With these switches there are no tools.</p>}
      <ul className="space-y-3">
        {preview?.catalog.map((tool) => (
          <Contract key={tool.name} tool={tool} />
        ))}
      </ul>
      <p className="border-t pt-3 text-xs text-muted">
        Edits here last until you flip a switch. To keep them, or to change more:
      </p>
      <Button small onClick={copy}>
        Open a copy in the playground
      </Button>
    </div>
  )
}

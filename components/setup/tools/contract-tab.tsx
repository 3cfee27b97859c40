import { useScenario } from '@/components/state/scenario/scenario-store'
import { useNavigate } from '@/components/state/tools-store'
import { LinkButton } from '@/components/ui/button'
import { Facts } from '@/components/ui/content/facts'
import { JsonView } from '@/components/ui/content/json-view'
import { TextView } from '@/components/ui/content/text-view'
import { Switch } from '@/components/ui/fields/fields'
import { Fold, Section } from '@/components/ui/section'
import { preview } from '@/lib/base/format'
import { type DefinedTool, overrideOf, type ToolContract } from '@/lib/scenario/tool'
import { toolUses } from '@/lib/tools/outside-uses'
import { fieldsOf } from '@/lib/tools/schema/schema-form'
import { IdentitySelect } from './checklist'
import { SearchDocuments } from './search-documents'
import { overrideTool, switchTool, ToolTerms } from './tool-settings'

export const ANSWERED_BY = {
  canned: 'A canned result',
  hand: 'You, when the call arrives',
  javascript: 'JavaScript, in a sandbox',
  http: 'An HTTP request',
  agent: 'Another agent',
}

function Answer({ tool }: { tool: DefinedTool }) {
  const { answer } = tool
  switch (answer.kind) {
    case 'canned':
      return <JsonView value={answer.result} />
    case 'javascript':
      return <TextView exact text={answer.code} />
    case 'http':
      return <TextView exact text={toolUses(tool).join('\n')} />
    case 'agent':
      return (
        <Facts
          rows={[
            ['Its prompt', answer.system || 'None'],
            ['Its tools', answer.tools.join(', ') || 'None'],
          ]}
        />
      )
    case 'hand':
      return null
  }
}

function Arguments({ tool: { parameters } }: { tool: ToolContract }) {
  const fields = fieldsOf(parameters)
  return (
    <Section title="Arguments">
      {fields.length === 0 && <p className="text-muted">Its schema names none.</p>}
      <ul className="space-y-1.5">
        {fields.map(({ name, type = 'any', required, description, choices }) => (
          <li key={name} className="wrap-anywhere">
            <code className="text-xs font-medium">{name}</code>{' '}
            <span className="text-xs text-muted">
              {required ? `${type}, required` : type}
              {choices && type !== 'boolean' && `: one of ${preview(choices.join(', '), 200)}`}
            </span>
            <p className="text-muted">{description}</p>
          </li>
        ))}
      </ul>
      <Fold title="The whole schema">
        <JsonView value={parameters} />
      </Fold>
    </Section>
  )
}

export function ContractTab({ tool, defined }: { tool: ToolContract; defined?: DefinedTool }) {
  const navigate = useNavigate()
  const { overrides, tools } = useScenario()
  const { enabled = true, agentsOnly = false } = overrideOf(overrides, tool)
  const { description, returns, errors, source } = tool
  const { server } = source
  return (
    <div className="grid max-w-5xl gap-x-8 gap-y-5 p-3.5 xl:grid-cols-[minmax(0,1fr)_20rem]">
      <div className="min-w-0 space-y-5">
        <Section title="Description">
          <p className="wrap-anywhere whitespace-pre-wrap">
            {description || (
              <span className="text-muted">None. Write one under Wording: it is all a model knows of the tool.</span>
            )}
          </p>
        </Section>
        <Arguments tool={tool} />
        <Section title="Result and errors">
          {typeof returns === 'object' && <JsonView value={returns} />}
          <Facts
            rows={[
              ['Result', typeof returns !== 'object' && (returns ?? 'Not declared')],
              ['Errors', errors ?? 'Not declared'],
            ]}
          />
        </Section>
        <Section title="Answered by">
          {server === undefined ? (
            <p>{defined ? ANSWERED_BY[defined.answer.kind] : 'Turnscope itself'}</p>
          ) : (
            <LinkButton className="min-h-6" onClick={() => navigate({ server })}>
              The MCP server {server}
            </LinkButton>
          )}
          {defined && <Answer tool={defined} />}
        </Section>
        {source.kind === 'builtin' && source.name === 'search_documents' && <SearchDocuments />}
      </div>
      <Section title="What the loop enforces">
        <div className="max-w-sm space-y-2.5">
          <Switch label="Switched on" value={enabled} onChange={(on) => switchTool(tool, on)} />
          {(agentsOnly || tools.some(({ answer }) => answer.kind === 'agent')) && (
            <Switch
              label="Only for the agents that list it"
              value={agentsOnly}
              onChange={(on) => overrideTool(tool, { agentsOnly: on })}
            />
          )}
          <IdentitySelect tool={tool} />
          <ToolTerms tool={tool} />
        </div>
      </Section>
    </div>
  )
}

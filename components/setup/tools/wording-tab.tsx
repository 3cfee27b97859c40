import { Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { Findings } from '@/components/setup/lint/findings'
import { useFindingsOf } from '@/components/setup/lint/lint-store'
import { currentScenario, editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { currentCatalog } from '@/components/state/scenario/use-preview'
import { Button } from '@/components/ui/button'
import { DiffView } from '@/components/ui/content/diff-view'
import { CopyButton } from '@/components/ui/copy-button'
import { ParsedField, TextArea } from '@/components/ui/fields/fields'
import type { PreviewedTool } from '@/lib/engine/setup/preview-setup'
import { overrideOf } from '@/lib/scenario/tool'
import { propertiesOf } from '@/lib/tools/catalog'
import type { LintFinding } from '@/lib/tools/lint/finding'
import { descriptionOf } from '@/lib/tools/schema/schema-form'
import { toolKeyOf, mapNames } from '@/lib/tools/tool-names'
import { overrideTool } from './tool-settings'

interface RewordedProps {
  label: string
  original: string
  text: string
  findings: LintFinding[]
  /** Undefined goes back to the original. */
  onChange: (text: string | undefined) => void
  /** In place of a text area. */
  children?: ReactNode
}

function Reworded({ label, original, text, findings, onChange, children }: RewordedProps) {
  return (
    <section aria-label={`${label}, reworded`} className="space-y-1.5">
      {children ?? (
        <TextArea label={label} value={text} onChange={(next) => onChange(next === original ? undefined : next)} />
      )}
      <Findings on={label} findings={findings} />
      {text !== original && (
        <>
          <DiffView before={original} after={text} />
          <div className="flex gap-1.5">
            <CopyButton small text={text}>
              Copy the new text
            </CopyButton>
            <Button small look="quiet" icon={Undo2} onClick={() => onChange(undefined)}>
              Back to the original
            </Button>
          </div>
        </>
      )}
    </section>
  )
}

/** Returns what is wrong with the name, if anything. */
function rename(tool: PreviewedTool, name: string | undefined): string | void {
  const key = toolKeyOf(tool.source)
  const others = currentCatalog().filter(({ source }) => toolKeyOf(source) !== key)
  // Without an override, a server's tool takes a prefix where it needs one.
  const wanted = name ?? (tool.source.server === undefined ? tool.source.name : undefined)
  if (others.some((other) => other.name === wanted)) return 'Another tool has this name.'
  const scenario = currentScenario()
  const before = overrideOf(scenario.overrides, tool).name
  // Faults and access rules that use the old name are renamed too.
  editScenario({ ...mapNames(scenario, (used) => (used === before ? key : used)), overrides: scenario.overrides })
  overrideTool(tool, { name })
}

/** Overrides of what the model reads. The tool's source is not touched. */
export function WordingTab({ tool }: { tool: PreviewedTool }) {
  const { original = tool, source } = tool
  const {
    name,
    description = original.description,
    parameterDescriptions = {},
  } = overrideOf(useScenario().overrides, tool)
  const written = new Map(Object.entries(parameterDescriptions))
  const properties = propertiesOf(original.parameters)
  const findings = useFindingsOf(tool)
  const about = (part: LintFinding['about']) =>
    findings.filter(
      ({ about, argument }) => about === part && (argument === undefined || !Object.hasOwn(properties, argument)),
    )
  const describe = (argument: string, text: string | undefined) => {
    const entries = [...written]
      .filter(([other]) => other !== argument)
      .concat(text === undefined ? [] : [[argument, text]])
    overrideTool(tool, { parameterDescriptions: entries.length > 0 ? Object.fromEntries(entries) : undefined })
  }
  return (
    <div className="max-w-3xl space-y-4 p-3.5">
      <p className="text-muted">
        These words are all that a model knows of the tool. Changes stay in this scenario and apply from the next turn.
        When one works, copy it into the tool's source. A description's override ends once its source says the same.
      </p>
      <Reworded
        label="Name"
        findings={about('name')}
        original={source.name}
        text={name ?? source.name}
        onChange={() => rename(tool, undefined)}
      >
        <ParsedField
          label="Name"
          value={name ?? source.name}
          hint={
            name === undefined &&
            tool.name === `${source.server}_${source.name}` &&
            `Another tool has this name, so this one goes by ${tool.name}.`
          }
          accept={(text) => (text ? rename(tool, text === source.name ? undefined : text) : 'Enter a name.')}
        />
      </Reworded>
      <Reworded
        label="Description"
        original={original.description}
        text={description}
        findings={about('description')}
        onChange={(text) => overrideTool(tool, { description: text })}
      />
      <Findings on="the tool" findings={about('tool')} />
      {Object.entries(properties).map(([argument, schema]) => (
        <Reworded
          key={argument}
          label={`Argument ${argument}`}
          original={descriptionOf(schema)}
          text={written.get(argument) ?? descriptionOf(schema)}
          findings={findings.filter((finding) => finding.argument === argument)}
          onChange={(text) => describe(argument, text)}
        />
      ))}
    </div>
  )
}

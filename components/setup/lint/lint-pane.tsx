import { useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { Button } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { Switch } from '@/components/ui/fields/fields'
import { Empty, Notice } from '@/components/ui/notice'
import { Section } from '@/components/ui/section'
import { Tabs } from '@/components/ui/tabs'
import { plural } from '@/lib/base/format'
import { groupBy } from '@/lib/base/sum'
import { ALL_RULES } from '@/lib/tools/lint/all-rules'
import { tally } from '@/lib/tools/lint/finding'
import { RULES } from '@/lib/tools/lint/lint'
import { switchRule, useLint } from './lint-store'
import { ResultsTab, useResultLint } from './result-findings'
import { RuleFindings } from './rule-findings'
import { LintCounts } from './severity'

function ByRule({ tools }: { tools: number }) {
  const { findings, error } = useLint()
  if (error) return <Notice bad>Lint could not run: {error} Reload the page to try again.</Notice>
  if (!findings) return <Empty title="Reading the catalog…" />
  if (tools === 0) return <Empty title="No tools to lint">Add a server, a catalog or a tool of your own.</Empty>
  if (findings.length === 0)
    return <Empty title="Nothing to report">Only a selection trial can show that a model picks these tools well.</Empty>
  const groups = groupBy(findings, ({ rule }) => rule)
  return RULES.map((rule) => {
    const own = groups.get(rule.id)
    return own && <RuleFindings key={rule.id} rule={rule} findings={own} />
  })
}

function Rules({ off }: { off: string[] }) {
  const strays = off.filter((id) => !ALL_RULES.some((rule) => rule.id === id))
  return (
    <div className="max-w-3xl space-y-4 p-3.5">
      <p className="text-muted">Your choices are kept in this scenario.</p>
      {strays.map((id) => (
        <Notice key={id} bad>
          <p>The scenario turns off “{id}”, which is no rule.</p>
          <Button small className="text-ink" onClick={() => switchRule(id, true)}>
            Remove it
          </Button>
        </Notice>
      ))}
      {[...groupBy(ALL_RULES, ({ severity }) => severity)].map(([severity, rules]) => (
        <Section key={severity} title={`${severity}s`}>
          <div className="grid gap-x-6 gap-y-2 lg:grid-cols-2">
            {rules.map(({ id, finds }) => (
              <Switch
                key={id}
                label={id}
                hint={finds}
                value={!off.includes(id)}
                onChange={(on) => switchRule(id, on)}
              />
            ))}
          </div>
        </Section>
      ))}
    </div>
  )
}

export function LintPane() {
  const off = useScenario().lint?.off ?? []
  const catalog = usePreview().preview?.catalog
  const tools = catalog?.length ?? 0
  const results = useResultLint(catalog ? { tools: catalog.map(({ name }) => name) } : null)
  const findings = useLint((state) => state.findings)
  const tabs = [
    { name: 'Findings', content: <ByRule tools={tools} /> },
    { name: 'Results', badge: <LintCounts findings={results.findings} />, content: <ResultsTab {...results} /> },
    { name: 'Rules', badge: off.length > 0 && <Chip>{off.length} off</Chip>, content: <Rules off={off} /> },
  ]
  return (
    <>
      <div className="p-3.5 pb-1.5">
        <div className="flex min-h-8 flex-wrap items-center gap-x-2">
          <h2 className="text-base font-semibold">Lint</h2>
          <output aria-label="Findings in all" className="text-muted tabular-nums">
            {findings && `${tally(findings) || 'No findings'} in ${plural(tools, 'tool')}`}
          </output>
        </div>
        <p className="text-muted">
          An error is certain. A warning or hint is advice: reword the tool, then measure the change in a selection
          trial.
        </p>
      </div>
      <Tabs label="Lint" tabs={tabs} />
    </>
  )
}

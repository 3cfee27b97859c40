import { useMemo } from 'react'
import { ChangeList } from '@/components/setup/servers/change-list'
import { LongList } from '@/components/ui/long-list'
import { Fold, Section } from '@/components/ui/section'
import { plural } from '@/lib/base/format'
import { itemAt, type Selection } from '@/lib/experiments/selection/selection'
import { testedCatalog, testedChangesOf } from '@/lib/experiments/selection/tested-wording'
import { propertiesOf } from '@/lib/tools/catalog'
import { tallyChanges } from '@/lib/tools/diff/diff-catalogs'
import type { Snapshot } from '@/lib/tools/diff/snapshot'
import { descriptionOf } from '@/lib/tools/schema/schema-form'

const Wording = ({ catalog: { instructions, tools } }: { catalog: Snapshot }) => (
  <>
    {instructions && <p className="wrap-anywhere whitespace-pre-line text-muted">Instructions: {instructions}</p>}
    <LongList items={tools} rowHeight={64} keyOf={({ name }) => name}>
      {({ name, description, inputSchema }, row) => (
        <li className="pb-2 pl-5 wrap-anywhere" {...row}>
          <code className="text-xs font-semibold">{name}</code>
          <p className="whitespace-pre-line">{description}</p>
          {Object.entries(propertiesOf(inputSchema)).map(([argument, schema]) => (
            <p key={argument} className="text-xs text-muted">
              <code>{argument}</code> {descriptionOf(schema)}
            </p>
          ))}
        </li>
      )}
    </LongList>
  </>
)

/** The catalogs as they were when the trial ran, whatever has become of them since. */
export function TestedWording({ spec }: { spec: Selection }) {
  const compared = useMemo(() => testedChangesOf(spec), [spec])
  const first = itemAt(spec.catalogs, 0)
  if (first.tools.length === 0) return null
  return (
    <Section title="What was tested">
      {compared.map(({ name, changes }, place) => (
        <Fold
          key={place}
          open={!spec.rewrite && changes.length > 0}
          title={<span className="truncate">{`From ${first.name} to ${name}`}</span>}
          aside={tallyChanges(changes)}
        >
          <ChangeList changes={changes} />
        </Fold>
      ))}
      {spec.catalogs.map(({ name, tools }, place) => (
        <Fold
          key={place}
          title={<span className="truncate">The wording of {name}</span>}
          aside={plural(tools.length, 'tool')}
        >
          <Wording catalog={testedCatalog(spec, place)} />
        </Fold>
      ))}
    </Section>
  )
}

import { diffLines } from 'diff'
import { useMemo } from 'react'
import { type CodeLine, CodeView } from './code-view'

/** Two texts, line by line. Signs mark the changes as well as colour. */
export function DiffView({ before, after }: { before: string; after: string }) {
  const lines = useMemo(() => {
    const whole = [
      { value: before, removed: true, added: false },
      { value: after, removed: false, added: true },
    ]
    const changes = diffLines(before && `${before}\n`, after && `${after}\n`, { maxEditLength: 1000 }) ?? whole
    return changes.flatMap(({ value, added, removed }) =>
      value
        .replace(/\n$/, '')
        .split('\n')
        .map((text): CodeLine => {
          if (added) return { margin: '+', text, look: 'added' }
          return removed ? { margin: '-', text, look: 'removed' } : { margin: ' ', text }
        }),
    )
  }, [before, after])
  return <CodeView lines={lines} />
}

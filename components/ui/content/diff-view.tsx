import { diffLines } from 'diff'
import { useMemo } from 'react'

const LOOKS = { '+': 'bg-good/10', '-': 'bg-bad/10', ' ': '' }
const MOST_LINES = 400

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
        .map((text) => ({ text, sign: added ? '+' : removed ? '-' : ' ' }) as const),
    )
  }, [before, after])
  return (
    <div className="code-box px-0">
      {lines.slice(0, MOST_LINES).map(({ sign, text }, index) => (
        <div key={index} className={`pr-2 pl-6 -indent-4 ${LOOKS[sign]}`}>
          {sign} {text}
        </div>
      ))}
      {lines.length > MOST_LINES && <p className="px-2 text-muted">… and {lines.length - MOST_LINES} more lines</p>}
    </div>
  )
}

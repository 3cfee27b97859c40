import { Fragment, type ReactNode } from 'react'

/** Names and values. A row whose value is missing is left out. */
export const Facts = ({ rows }: { rows: [name: string, value: ReactNode][] }) => (
  <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1 tabular-nums">
    {rows.map(
      ([name, value]) =>
        value != null &&
        value !== false && (
          <Fragment key={name}>
            <dt className="text-muted">{name}</dt>
            <dd className="min-w-0 wrap-anywhere">{value}</dd>
          </Fragment>
        ),
    )}
  </dl>
)

import type { ReactNode } from 'react'

export type Heading = string | readonly [content: ReactNode, className: string]

/** The heading of a column of figures. */
export const rightAligned = (content: ReactNode): Heading => [content, 'text-right']

export const TableHead = ({ headings }: { headings: readonly Heading[] }) => (
  <thead>
    <tr>
      {headings.map((heading, column) => {
        const [content, className] = typeof heading === 'string' ? [heading] : heading
        return (
          <th key={column} className={className}>
            {content}
          </th>
        )
      })}
    </tr>
  </thead>
)

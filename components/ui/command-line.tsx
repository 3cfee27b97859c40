import { Fragment } from 'react'
import { CopyButton } from './copy-button'

/** A command to copy. It wraps only between its words, never inside a flag. */
export const CommandLine = ({ text }: { text: string }) => (
  <div className="flex items-start gap-1.5">
    <code className="min-w-0 flex-1 rounded-md border bg-sunken px-2 py-1 text-xs leading-4.5">
      {text.split(' ').map((word, place) => (
        <Fragment key={place}>
          <span className="inline-block">{word}</span>{' '}
        </Fragment>
      ))}
    </code>
    <CopyButton small text={text} label={`Copy: ${text}`} />
  </div>
)

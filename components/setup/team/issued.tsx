import type { ReactNode } from 'react'
import { CopyButton } from '@/components/ui/copy-button'
import { takeFocus } from '@/components/ui/take-focus'

/** A link or lines with a secret, of which the server keeps only a digest. */
export const Issued = ({ label, text, children }: { label: string; text: string; children?: ReactNode }) => (
  <section aria-label={label} className="space-y-1.5">
    <div className="flex items-start gap-1.5">
      <code className="code-box min-w-0 flex-1 py-1.5! break-all text-ink select-all">{text}</code>
      <CopyButton key={text} ref={takeFocus} text={text}>
        Copy
      </CopyButton>
    </div>
    <p className="text-xs text-muted">Copy it now, as it is shown only once. {children}</p>
  </section>
)

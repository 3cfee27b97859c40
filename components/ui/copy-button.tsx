import { Check, Copy } from 'lucide-react'
import { type ComponentProps, useState } from 'react'
import { Button } from './button'

export function CopyButton({ text, children, ...button }: { text: string } & ComponentProps<typeof Button>) {
  // Null if the browser refused.
  const [copied, setCopied] = useState<string | null>()
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text)
      setCopied(text)
    } catch {
      setCopied(null)
    }
  }
  return (
    <Button icon={copied === text ? Check : Copy} aria-live="polite" onClick={copy} {...button}>
      {copied === null ? 'The browser refused to copy' : copied === text ? 'Copied' : children}
    </Button>
  )
}

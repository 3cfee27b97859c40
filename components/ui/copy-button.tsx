import { Check, Copy } from 'lucide-react'
import { type ComponentProps, useState } from 'react'
import { Button } from './button'
import { useAction } from './use-action'

export function CopyButton({ text, children, ...button }: { text: string } & ComponentProps<typeof Button>) {
  const [copied, setCopied] = useState<string>()
  const { error, attempt } = useAction()
  const copy = () => attempt(() => navigator.clipboard.writeText(text).then(() => setCopied(text)))
  return (
    <Button icon={copied === text ? Check : Copy} aria-live="polite" onClick={copy} {...button}>
      {error ? 'The browser refused to copy' : copied === text ? 'Copied' : children}
    </Button>
  )
}

import { Scissors } from 'lucide-react'
import { useServed } from '@/components/api/access-store'
import { FAT } from '@/lib/cost/fat'

const WORDS = 'Try a slimmer version'

interface LinkProps {
  run: string | undefined
  /** The observation's event, and its tokens. */
  of: { seq: number; size: number }
  /** Shows only the icon, and is named after this tool. */
  tool?: string
}

/** Sets up an experiment on a fat observation. An exported page has no server to run one. */
export function SlimmerLink({ run, of: { seq, size }, tool }: LinkProps) {
  if (!useServed() || run === undefined || size < FAT) return null
  return (
    <a
      href={`/experiments?${new URLSearchParams({ run, seq: String(seq) })}`}
      aria-label={tool && `${WORDS} of ${tool}`}
      title={WORDS}
      className="link flex min-h-6 w-fit min-w-6 items-center justify-center gap-1.5 text-muted hover:text-ink"
    >
      <Scissors size={13} />
      {!tool && WORDS}
    </a>
  )
}

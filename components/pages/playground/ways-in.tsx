import { Disc, GraduationCap, Wrench } from 'lucide-react'
import { useMay } from '@/components/api/access-store'
import { Link } from '@/components/ui/link'

const WAYS = [
  {
    href: '/learn?lesson=round-trip',
    Icon: GraduationCap,
    title: 'Learn',
    text: 'Start lesson one. It is short and needs no key.',
  },
  { href: '/tools', Icon: Wrench, title: 'Test my tools', text: 'See whether a model picks the right one.' },
  {
    href: '/runs?dialog=record',
    Icon: Disc,
    title: 'Record my agent',
    text: 'See what it costs, with no code change.',
  },
]

/** What else to begin with, under the invitation to run the sample. */
export function WaysIn() {
  const mayRecord = useMay('member')
  return (
    <nav aria-label="Ways in" className="mt-4 grid w-full grid-cols-[repeat(auto-fit,minmax(7rem,1fr))] gap-2">
      {WAYS.slice(0, mayRecord ? undefined : -1).map(({ href, Icon, title, text }) => (
        <Link key={href} href={href} className="space-y-1 rounded-lg border bg-surface p-2.5 text-left hover:bg-raised">
          <Icon size={15} />
          <span className="block font-medium text-ink">{title}</span>
          <span className="block text-xs text-muted">{text}</span>
        </Link>
      ))}
    </nav>
  )
}

import { KeyRound, SunMoon } from 'lucide-react'
import { usePathname } from 'next/navigation'
import { useState } from 'react'
import { useAccess, useCaller } from '@/components/api/access-store'
import { ImportButton } from '@/components/run/import/import-button'
import { ModelButton } from '@/components/setup/model/model-button'
import { Button } from '@/components/ui/button'
import { Link } from '@/components/ui/link'
import { onDemand } from '@/components/ui/on-demand'

const KeysDialog = onDemand(async () => (await import('./keys-dialog')).KeysDialog)
const AccountButton = onDemand(async () => (await import('./team/account-button')).AccountButton)

const PAGES = [
  ['/', 'Playground'],
  ['/learn', 'Learn'],
  ['/runs', 'Runs'],
  ['/tools', 'Tools'],
  ['/experiments', 'Experiments'],
  ['/calculator', 'Calculator'],
] as const

const CLASS = ['/class', 'Class'] as const
const TEAM_PAGES = { learner: [], member: [CLASS], admin: [CLASS, ['/admin', 'Admin']] } as const

function toggleTheme(): void {
  const { dataset } = document.documentElement
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'
  const next = (dataset.theme || system) === 'dark' ? 'light' : 'dark'
  // Choosing the system's theme removes the override.
  dataset.theme = next === system ? '' : next
  localStorage.setItem('turnscope.theme', dataset.theme)
}

export function Header({ ready }: { ready: boolean }) {
  const path = usePathname()
  const caller = useCaller()
  const isTeam = useAccess((state) => state.isTeam)
  const pages = caller ? [...PAGES, ...TEAM_PAGES[caller.role]] : isTeam ? [] : PAGES
  const [keysOpen, setKeysOpen] = useState(false)
  return (
    <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-5 border-b px-3.5 max-lg:pt-2">
      <h1 className="text-base font-bold tracking-tight">Turnscope</h1>
      <nav
        aria-label="Pages"
        className="flex gap-x-5 max-lg:order-last max-lg:w-full max-sm:justify-between max-sm:gap-x-1.5 max-sm:flex-wrap"
      >
        {pages.map(([href, name]) => (
          <Link
            key={href}
            href={href}
            aria-current={href === path ? 'page' : undefined}
            className="py-2 font-medium text-muted hover:text-ink decoration-2 underline-offset-7 aria-[current]:text-ink aria-[current]:underline max-sm:nth-8:mr-auto max-sm:nth-8:ml-2"
          >
            {name}
          </Link>
        ))}
      </nav>
      <div className="flex min-w-0 flex-1 items-center justify-end gap-2">
        {ready && <ModelButton />}
        {ready && <ImportButton label="Import a trace" className="max-sm:hidden" />}
        {ready && <Button icon={KeyRound} label="Keys" onClick={() => setKeysOpen(true)} />}
        <Button icon={SunMoon} label="Switch between light and dark" onClick={toggleTheme} />
        {caller && <AccountButton caller={caller} />}
      </div>
      {keysOpen && <KeysDialog onClose={() => setKeysOpen(false)} />}
    </header>
  )
}

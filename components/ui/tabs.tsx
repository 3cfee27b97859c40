import { Tabs as Base } from '@base-ui/react/tabs'
import type { ReactNode } from 'react'

export interface Tab {
  name: string
  badge?: ReactNode
  content: ReactNode
}

interface TabsProps {
  label: string
  tabs: Tab[]
  /** Null shows no tab. */
  value?: string | null
  onChange?: (name: string) => void
  /** Shown at the far end of the tab row. */
  aside?: ReactNode
}

/** Fills its parent. Only the chosen tab is rendered, and it scrolls. */
export const Tabs = ({ label, tabs, value, onChange, aside }: TabsProps) => (
  <Base.Root
    render={<section aria-label={label} />}
    defaultValue={tabs[0]?.name}
    value={value}
    onValueChange={(name: string) => onChange?.(name)}
    className="flex h-full min-h-0 flex-col"
  >
    <div className="flex min-h-10 shrink-0 items-center justify-between gap-x-3 border-b px-3.5 max-[900px]:flex-wrap">
      <Base.List aria-label={label} activateOnFocus className="flex gap-x-4 max-[1260px]:flex-wrap">
        {tabs.map(({ name, badge }) => (
          <Base.Tab
            key={name}
            value={name}
            className="-mb-px flex h-10 items-center gap-1.5 border-b-2 border-transparent font-medium whitespace-nowrap text-muted hover:text-ink data-active:border-ink data-active:text-ink"
          >
            {name} {badge}
          </Base.Tab>
        ))}
      </Base.List>
      {aside}
    </div>
    {tabs.map(({ name, content }) => (
      <Base.Panel
        key={name}
        value={name}
        // The panel that was left stays for a frame, inert, and would share the space with the new one.
        className="min-h-0 flex-1 overflow-auto -outline-offset-2 [[inert]]:hidden"
      >
        {content}
      </Base.Panel>
    ))}
  </Base.Root>
)

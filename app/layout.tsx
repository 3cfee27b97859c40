import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { AppShell } from '@/components/shell/app-shell'
import './globals.css'

export const metadata: Metadata = {
  title: { default: 'Turnscope', template: '%s · Turnscope' },
  icons: '/icon.svg',
}

/** Before the first paint, so that a chosen theme does not flash. */
const APPLY_THEME = `document.documentElement.dataset.theme = localStorage.getItem('turnscope.theme') ?? ''`

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <script>{APPLY_THEME}</script>
      </head>
      <body>
        <AppShell>{children}</AppShell>
      </body>
    </html>
  )
}

import { ToolsPage } from '@/components/pages/tools/tools-page'

export const metadata = { title: 'Tools' }

export default function Page() {
  return <ToolsPage />
}

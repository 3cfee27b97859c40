export const metadata = { title: 'Tools' }

export { ToolsPage as default } from '@/components/pages/tools/tools-page'

export const metadata = { title: 'Runs' }

export { RunsPage as default } from '@/components/pages/runs/runs-page'

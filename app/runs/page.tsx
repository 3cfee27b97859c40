export const metadata = { title: 'Runs' }

export { RunsPage as default } from '@/components/runs/runs-page'

export const metadata = { title: 'Experiments' }

export { ExperimentsPage as default } from '@/components/pages/experiments/experiments-page'

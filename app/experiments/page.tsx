export const metadata = { title: 'Experiments' }

export { ExperimentsPage as default } from '@/components/experiments/experiments-page'

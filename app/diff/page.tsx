export { DiffPage as default } from '@/components/pages/diff/diff-page'

export const metadata = { title: 'Diff' }

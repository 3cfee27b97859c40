import { DiffPage } from '@/components/pages/diff/diff-page'

export const metadata = { title: 'Compare' }

export default function Compare() {
  return <DiffPage />
}

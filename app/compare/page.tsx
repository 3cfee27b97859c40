import { ComparePage } from '@/components/pages/diff/diff-page'

export const metadata = { title: 'Compare' }

export default function Compare() {
  return <ComparePage />
}

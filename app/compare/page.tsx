import { ComparePage } from '@/components/compare/compare-page'

export const metadata = { title: 'Compare' }

export default function Compare() {
  return <ComparePage />
}

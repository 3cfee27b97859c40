import { Calculator } from '@/components/pages/calculator/calculator-page'

export const metadata = { title: 'Calculator' }

export default function CalculatorPage() {
  return <Calculator />
}

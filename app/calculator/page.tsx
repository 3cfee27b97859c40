import { Calculator } from '@/components/calculator/calculator'

export const metadata = { title: 'Calculator' }

export default function CalculatorPage() {
  return <Calculator />
}

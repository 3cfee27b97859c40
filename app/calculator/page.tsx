export { CalculatorPage as default } from '@/components/pages/calculator/calculator-page'

export const metadata = { title: 'Calculator' }

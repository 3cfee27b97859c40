import { NumberField } from '@/components/ui/fields/fields'
import { acceptableLossOf, type Design } from '@/lib/experiments/compare/design'

interface LossProps {
  design: Design
  bare?: boolean
  onChange: (points: number) => void
}

export const LossField = ({ design, bare, onChange }: LossProps) => (
  <NumberField
    bare={bare}
    label="Acceptable loss (points)"
    min={1}
    max={50}
    value={acceptableLossOf(design)}
    onChange={onChange}
  />
)

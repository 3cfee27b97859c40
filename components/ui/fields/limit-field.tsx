import { type ComponentProps, useState } from 'react'
import { LinkButton } from '@/components/ui/button'
import { NumberField } from './fields'

type LimitProps = Omit<ComponentProps<typeof NumberField>, 'onClear'> & {
  /** The words of the button that lifts the limit. */
  lift: string
  onLift: () => void
}

/** A cap or a limit. Emptying the field changes nothing: only its button lifts it. */
export function LimitField({ lift, onLift, ...field }: LimitProps) {
  // Lifting replaces whatever was half typed.
  const [lifts, setLifts] = useState(0)
  const onClick = () => {
    setLifts(lifts + 1)
    onLift()
  }
  return (
    <div className="min-w-0">
      <NumberField key={lifts} {...field} />
      {/* It keeps its room, so that nothing moves under a click that leaves the field. */}
      <LinkButton
        disabled={field.value === undefined}
        className="min-h-6 text-xs text-muted disabled:invisible"
        onClick={onClick}
      >
        {lift}
        <span className="sr-only">: {field.label}</span>
      </LinkButton>
    </div>
  )
}

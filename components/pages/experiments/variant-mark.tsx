const COLOURS = ['call', 'observe', 'guard', 'decide', 'muted', 'ink']

export const variantColour = (variant: number): string => `var(--color-${COLOURS[variant % COLOURS.length]})`
export const letterOf = (variant: number): string => String.fromCodePoint(65 + variant)

/** A variant's name with the letter that stands for it in the plot. */
export const VariantMark = ({ variant, name }: { variant: number; name?: string }) => (
  <span className="inline-flex items-center gap-1.5 align-middle">
    <span
      aria-hidden
      className="grid size-5 shrink-0 place-items-center rounded-md text-xs font-semibold text-surface"
      style={{ background: variantColour(variant) }}
    >
      {letterOf(variant)}
    </span>
    {name && <span className="min-w-0 wrap-anywhere">{name}</span>}
  </span>
)

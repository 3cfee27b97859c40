import { z } from 'zod'

/** What the person hands over for one request. None of it is stored. */
export const Access = z
  .strictObject({
    /** Address → the key that was given for it. */
    keys: z.record(z.string(), z.string()).default({}),
    /** Name → the value of `${NAME}`. */
    secrets: z.record(z.string(), z.string()).default({}),
    /** The commands and addresses that the person has agreed to, word for word as `outsideUses` gives them. */
    agreed: z.array(z.string()).default([]),
  })
  .prefault({})
export type Access = z.infer<typeof Access>

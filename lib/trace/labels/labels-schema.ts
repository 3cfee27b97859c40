import { z } from 'zod'
import { isLabelKey, LABEL_KEY_WORDS, MOST_LABEL_CHARS, MOST_NOTE_CHARS } from './labels'

export const RunLabels = z.record(
  z.string().refine(isLabelKey, LABEL_KEY_WORDS),
  z.string().min(1).max(MOST_LABEL_CHARS),
)

export const Mark = z.object({
  verdict: z.enum(['good', 'bad']),
  note: z.string().trim().max(MOST_NOTE_CHARS).default(''),
})
export type Mark = z.infer<typeof Mark>

/** What a person added to a run. It is kept beside the events, so importing the run again does not undo it. */
export const Annotations = z.object({ labels: RunLabels.optional(), mark: Mark.optional() })
export type Annotations = z.infer<typeof Annotations>

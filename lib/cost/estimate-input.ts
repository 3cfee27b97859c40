import { memoize } from '../base/memoize'
import type { Context } from '../trace/context'
import { type Family, familyOf, hiddenPromptOf, type Named } from './framing/family'
import fitted from './framing/fitted.json'
import { type Framing, PLAIN, type Prompt, promptTokens } from './framing/prompt'

const FRAMINGS: Record<Family, Framing> = { ...fitted, plain: PLAIN }

export const framingOf = memoize((model: Named): Framing => {
  const own = FRAMINGS[familyOf(model)]
  const hidden = hiddenPromptOf(model)
  return { ...own, tools: own.tools + hidden.tools, forced: own.forced + hidden.forced }
})

/** The input tokens that a provider will bill for a context. */
export const estimateInput = (context: Context | Prompt, model: Named): number =>
  Math.round(promptTokens(context, framingOf(model)))

import type { Context } from '../trace/context'
import { type Family, familyOf, hiddenPromptOf, type Named } from './framing/family'
import fitted from './framing/fitted.json'
import { type Framing, PLAIN, type Prompt, promptTokens } from './framing/prompt'

const FRAMINGS: Record<Family, Framing> = { ...fitted, plain: PLAIN }

const known = new WeakMap<Named, Framing>()

export function framingOf(model: Named): Framing {
  let framing = known.get(model)
  if (framing) return framing
  const [own, hidden] = [FRAMINGS[familyOf(model)], hiddenPromptOf(model)]
  known.set(model, (framing = { ...own, tools: own.tools + hidden.tools, forced: own.forced + hidden.forced }))
  return framing
}

/** The input tokens that a provider will bill for a context. */
export const estimateInput = (context: Context | Prompt, model: Named): number =>
  Math.round(promptTokens(context, framingOf(model)))

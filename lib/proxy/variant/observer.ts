import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import type { JsonObject } from '../../base/content'
import { memoize } from '../../base/memoize'
import { countTokens } from '../../cost/count-tokens'
import { objectOf, stringOf } from '../../import/json'
import { STUB_TOKENS } from '../../policies/policy'
import type { Window } from '../../policies/window'
import { handleIn } from '../../policies/withheld'
import { argsOf } from '../../trace/reply'
import { applyVariant, fetchWithheld } from '../../variants/apply-variant'
import type { EditLog } from '../wires/edit-log'
import { keyOf, type Observation } from '../wires/history'
import type { Context, HiddenCall } from './context'
import type { Plan } from './plan'

/** What the model was first shown of an observation. `text` is absent if that was the whole. */
export type Shown = { text?: string; handle?: string; isShort?: boolean }

const Result = z.object({ name: z.string(), text: z.string(), isError: z.boolean() })
type Result = z.infer<typeof Result>

const REFUSALS = {
  limit: () => ({
    error: 'fetch_limit',
    message: 'No more can be fetched just now. Answer with what you have, or call another tool.',
  }),
  withdrawn: (name: string) => ({ error: 'not_allowed', message: `The tool "${name}" is not available. Use another.` }),
}

/** No token is longer. */
const LONGEST_TOKEN = 128
const trimmerOf = memoize((tokens: number) => applyVariant({ policy: [`head:${tokens}`] }, []), new Map())

function shownIn({ text, handle, isShort }: JsonObject): Shown {
  return { text: typeof text === 'string' ? text : undefined, handle: stringOf(handle), isShort: isShort === true }
}

/**
 * Decides what the model is shown of each result when it first comes, and repeats that ever after. Unless `stores`,
 * that is kept in memory alone, since the same result gives the same observation again.
 */
export function newObserver(log: EditLog, stores: boolean) {
  const windows = new LRUCache<string, Window>({ maxSize: 32e6, sizeCalculation: ({ pages }) => pages.text.length })

  function observe(plan: Plan, { name, text, isError }: Result): Shown {
    const policy = plan.policyOf(name)
    // A page must not point to a tool that the model lacks.
    const observer = policy.kind === 'window' && !plan.reader ? trimmerOf(policy.tokens) : plan
    const { text: shown, withheld } = observer.observe(name, text, isError)
    if (withheld) windows.set(withheld.handle, withheld.window)
    return { ...(shown !== text && { text: shown }), ...(withheld && { handle: withheld.handle }) }
  }

  /** `paged` and `withheld` hold the results of this conversation alone. */
  async function fetch(plan: Plan, { rawArgs }: HiddenCall, paged: Map<string, Result>, { withheld }: Context) {
    const args = argsOf({ rawArgs }) ?? {}
    const wanted = handleIn(args)
    const key = withheld[wanted]
    const result = paged.get(wanted) ?? (key ? Result.safeParse((await log.read([key])).get(key)).data : undefined)
    const window =
      result && (windows.get(wanted) ?? plan.observe(result.name, result.text, result.isError).withheld?.window)
    if (window) windows.set(wanted, window)
    return fetchWithheld(args, () => window).text
  }

  /** The `name` of each observation is the client's own. */
  return async function show(plan: Plan, context: Context, observations: Observation[], isKeptUpstream: boolean) {
    const changeable = observations.filter(
      ({ holder, name }) => context.hidden.has(holder) || plan.policyOf(name).kind !== 'full',
    )
    const kept = await log.read(changeable.map(({ key }) => key))
    const all = new Map<Observation, Shown>()
    const paged = new Map<string, Result>()

    async function firstSight(observation: Observation): Promise<Shown> {
      const call = context.hidden.get(observation.holder)
      const made = !call
        ? observe(plan, observation)
        : {
            text:
              call.kind === 'fetch'
                ? await fetch(plan, call, paged, context)
                : JSON.stringify(REFUSALS[call.kind](call.name)),
          }
      const text = made.text ?? observation.text
      const isShort = text.length <= STUB_TOKENS * LONGEST_TOKEN && countTokens(text) <= STUB_TOKENS
      const shown = { ...made, ...(isShort && { isShort }) }
      if (stores && made.text !== undefined) void log.write(observation.key, shown)
      else log.remember(observation.key, shown)
      return shown
    }

    for (const observation of changeable) {
      const { key, name, text, isError } = observation
      const shown = kept.has(key) ? shownIn(objectOf(kept.get(key))) : await firstSight(observation)
      all.set(observation, shown)
      if (!shown.handle) continue
      paged.set(shown.handle, observation)
      if (!isKeptUpstream) continue
      const textKey = keyOf('withheld', key)
      context.withheld[shown.handle] = textKey
      if (observation.sends === 0 || !kept.has(key)) void log.write(textKey, { name, text, isError })
    }
    return all
  }
}

export type Observer = ReturnType<typeof newObserver>

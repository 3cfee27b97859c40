import { formatCount, plural, preview } from '../base/format'
import { compact } from './compact/compact'
import { fenceIn } from './fence'
import { head, withNote } from './head'
import { pick, type Picked } from './pick'
import { limitOf, type Policy } from './policy'
import { type Reader, type Window, windowOn } from './window'

/** What a policy needs from whoever applies it. */
export interface PolicyOptions {
  count: (text: string) => number
  /** Names a text that is withheld in pages of so many tokens. */
  reader: (text: string, pageTokens: number) => Reader
  /** Goes around the result's text, and not around our notes. */
  wrap?: (text: string) => string
  /** Filters the text after it is picked or compacted, and before it is cut, so that no cut splits what a filter looks for. */
  clean?: (text: string, isRewritten: boolean) => string
  bounded?: Parameters<typeof pick>[2]
}

export interface Applied {
  text: string
  tokens: number
  /** The part of `text` that came from the result. */
  body: string
  /** What the policy did, in sentences. None if it had nothing to do. */
  said: string[]
  /** `flagged` is a `pick` that did not work as meant. */
  status: 'passed' | 'changed' | 'flagged'
  /** The whole text in pages, where the model may fetch the rest. */
  withheld?: Window
}

const PICKED_NOTE = '[Only chosen fields of the result are shown.]'

const same = (text: string): string => text

/** The proxies never ask for the count, which is most of the work. */
const countedLazily = (applied: Omit<Applied, 'tokens'>, count: PolicyOptions['count']): Applied => ({
  ...applied,
  get tokens() {
    return count(applied.text)
  },
})

function pickWords({ outcome, problem }: Picked, expression: string): string {
  const name = preview(expression)
  if (outcome === 'picked') return `Picked ${name}.`
  if (outcome === 'nothing') return `Nothing matched ${name}, and the model is told so.`
  return outcome === 'failed' ? `Not picked: ${name} failed (${problem}).` : 'Not picked: the result is not JSON.'
}

/** A text with fewer characters can have more tokens, and then the result stays as it is. */
function compacted(result: string, { count, wrap = same, clean = same }: PolicyOptions): Applied {
  const { inner, around } = fenceIn(result)
  const rewritten = compact(inner)
  const shorter = rewritten === undefined ? undefined : around(rewritten)
  const [before, after] = shorter === undefined ? [0, 0] : [count(result), count(shorter)]
  const isSaving = shorter !== undefined && after < before
  const body = clean(isSaving ? shorter : result, isSaving)
  const text = wrap(body)
  if (!isSaving) return countedLazily({ text, body, said: [], status: 'passed' }, count)
  const tokens = text === shorter ? after : count(text)
  const said = [`Compacted from ${formatCount(before)} to ${plural(after, 'token')}, with every value kept.`]
  return { text, tokens, body, said, status: 'changed' }
}

/** What the model is first shown of a result's text. */
export function applyPolicy(result: string, isError: boolean, policy: Policy, options: PolicyOptions): Applied {
  if (policy.kind === 'compact') return compacted(result, options)
  const { count, wrap = same, clean = same } = options
  const given = fenceIn(result)
  const picked = policy.kind === 'pick' && !isError ? pick(given.inner, policy.expression, options.bounded) : undefined
  const chosen = picked ? given.around(picked.text) : result
  const text = clean(chosen, chosen !== result)
  const said = picked && policy.kind === 'pick' ? [pickWords(picked, policy.expression)] : []
  const missed = picked?.outcome === 'nothing' || picked?.outcome === 'failed'
  const status = missed ? 'flagged' : 'changed'

  const limit = limitOf(policy)
  const framed = picked?.outcome === 'picked' ? (body: string) => withNote(wrap(body), PICKED_NOTE) : wrap
  const { inner, around } = fenceIn(text)
  // A window makes its own cut, and only asks whether one is needed.
  const guesses = policy.kind === 'window' ? 0 : undefined
  const { kept, ...shown } = head(inner, limit, count, (body) => framed(around(body)), guesses)
  if (kept === inner.length)
    return { ...shown, body: text, said, status: picked && picked.outcome !== 'not-json' ? status : 'passed' }

  const withheld =
    policy.kind === 'window' ? windowOn(text, limit, options.reader(text, limit), count, wrap) : undefined
  const view = withheld?.page(1)
  const share = `the first ${formatCount(withheld?.pages.span(1)?.[1] ?? kept)} of ${plural(inner.length, 'character')}`
  if (!view) {
    said.push(`Trimmed to ${plural(limit, 'token')}: ${share}.`)
    return { ...shown, body: around(inner.slice(0, kept)), said, status }
  }
  said.push(`One page of ${plural(limit, 'token')}: ${share}. The model can fetch the rest.`)
  const page = withNote(wrap(view.body), view.note)
  return countedLazily({ text: page, body: view.body, said, status, withheld }, count)
}

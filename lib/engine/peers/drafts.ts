import type { Draft } from '../../store/recording-store'
import type { Live } from '../live'
import type { DraftPlace } from './messages'
import type { Peers } from './peers'

/** A draft goes to other processes in pieces this far apart. */
const PIECE_MS = 50

export const NO_DRAFT: Draft = { seq: -1, text: '', reasoning: '' }

export const endOf = ({ seq, text, reasoning }: Draft): DraftPlace => ({
  seq,
  text: text.length,
  reasoning: reasoning.length,
})

/** What a draft has after a place. A place in another model call's draft counts as the start. */
export function draftAfter({ seq, text, reasoning }: Draft, place: DraftPlace) {
  const from = place.seq === seq ? place : { seq, text: 0, reasoning: 0 }
  return { from, more: { text: text.slice(from.text), reasoning: reasoning.slice(from.reasoning) } }
}

export function sendDraft(peers: Peers, id: string, live: Live, place: DraftPlace): void {
  const draft = live.draft ?? NO_DRAFT
  const { from, more } = draftAfter(draft, place)
  if (more.text || more.reasoning) peers.tell('draft', { id, from, more })
  live.relayed = endOf(draft)
}

/** Gives the function to call when a turn's draft has grown. */
export function draftSender(peers: Peers, id: string, live: Live): () => void {
  let timer: NodeJS.Timeout | undefined
  function send(): void {
    timer = undefined
    if (live.relayed) sendDraft(peers, id, live, live.relayed)
  }
  return () => void (timer ??= live.relayed && setTimeout(send, PIECE_MS))
}

/** A viewer's side. `ask` starts the pieces, and makes up for any that were lost. */
export function draftReceiver(peers: Peers, id: string, onMore: () => void) {
  let draft = NO_DRAFT
  const ask = () => peers.tell('follow', { id, from: endOf(draft) })
  const close = peers.on('draft', ({ id: about, from, more }) => {
    if (about !== id || from.seq < draft.seq) return
    const { text, reasoning } = from.seq === draft.seq ? draft : NO_DRAFT
    if (from.text > text.length || from.reasoning > reasoning.length) return ask()
    draft = {
      seq: from.seq,
      text: text + more.text.slice(text.length - from.text),
      reasoning: reasoning + more.reasoning.slice(reasoning.length - from.reasoning),
    }
    onMore()
  })
  return { draft: () => draft, ask, close }
}

import { EventEmitter } from 'node:events'
import { answerHere, type Live, pauseHere, type Work } from '../live'
import { sendDraft } from './drafts'
import type { Peers } from './peers'
import { relayedAnswer } from './relay-answer'

/** What this process is running in one project. The other processes can follow and control all of it. */
export interface Running {
  peers: Peers
  live: Map<string, Live>
  experiments: Map<string, Work>
  /** Emits a run's id when it has new events, and an experiment's with each attempt that is made here. */
  changes: EventEmitter
  /** Emits the id of a turn that runs here when it has more draft. */
  drafts: EventEmitter
}

export function openRunning(peers: Peers): Running {
  const live = new Map<string, Live>()
  const experiments = new Map<string, Work>()
  const changes = new EventEmitter().setMaxListeners(0)

  peers.on('changed', (id) => changes.emit(id))
  peers.on('cancelled', (id) => (live.get(id) ?? experiments.get(id))?.controller.abort('cancelled'))
  peers.on('follow', ({ id, from }) => {
    const turn = live.get(id)
    if (turn) sendDraft(peers, id, turn, from)
  })
  peers.answer('pause', (id) => pauseHere(live.get(id)))
  peers.answer('answer', (sent) => answerHere(live.get(sent.id), sent.seq, relayedAnswer(peers, sent)))
  return { peers, live, experiments, changes, drafts: new EventEmitter().setMaxListeners(0) }
}

/** Wakes a running run's viewers, in every process. */
export function announce({ changes, peers }: Running, id: string): void {
  changes.emit(id)
  peers.tell('changed', id)
}

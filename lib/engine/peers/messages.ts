import type { GivenAnswer } from '../../loop/loop'
import type { ModelRequest, ModelResult } from '../../models/model'
import type { PricedModel } from '../../scenario/model'
import type { Draft } from '../../store/recording-store'

/** How much of a draft someone has, in characters. */
export interface DraftPlace {
  seq: number
  text: number
  reasoning: number
}

// All of this passes through the database server, so none of it may hold a key.

/** What a process tells the others. Each only hastens what they would also learn by polling the store. */
export interface Notices {
  /** A run has new events. */
  changed: string
  /** A run or an experiment has been marked as cancelled. */
  cancelled: string
  /** Someone follows a run, and wants its draft from here on. */
  follow: { id: string; from: DraftPlace }
  draft: { id: string; from: DraftPlace; more: Omit<Draft, 'seq'> }
}

/** What a process asks of the one that holds something in memory, and the reply. */
export interface Questions {
  pause: { body: string; reply: true }
  /** `sampler.ticket` names the model that the asking process has ready, with the person's key, for `sample`. */
  answer: {
    body: {
      id: string
      seq: number
      answer: Omit<GivenAnswer, 'sampler'>
      sampler?: { model: PricedModel; ticket: string }
    }
    reply: true
  }
  sample: { body: { ticket: string; request: Omit<ModelRequest, 'signal' | 'onDelta'> }; reply: ModelResult }
}

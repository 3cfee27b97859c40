import type { Content } from '../base/content'
import type { RunEvent } from './events'

/** A message, result or observation that an event holds. */
export const contentOf = (event: RunEvent): Content =>
  'result' in event ? event.result : 'content' in event ? (event.content ?? []) : []

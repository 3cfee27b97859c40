import type { JsonObject } from '../../base/content'
import { objectOf } from '../../import/json'
import type { Edit, ModelRequest } from '../send'
import type { EditLog } from './edit-log'
import { historyOf, type Observation, withObservations } from './history'
import { withBody } from './with-body'

/** The request with `body`, in which observations have these texts. Each that differs is marked for the record. */
export function withEdits(
  request: ModelRequest,
  body: JsonObject,
  texts: Map<Observation, string>,
  by: Edit['by'],
): ModelRequest {
  const changed = new Map([...texts].filter(([observation, text]) => text !== observation.text))
  const edits = [...changed.keys()].map(({ id, index, recorded }) => ({ call: id || index, result: recorded, by }))
  return { ...withBody(request, withObservations(request.wire, body, changed)), edits: [...request.edits, ...edits] }
}

/** From now on the model is shown `text` for this observation, which must be of a request as the client sent it. */
export const keepEdit = (log: EditLog, { key }: Pick<Observation, 'key'>, text: string): Promise<void> =>
  log.write(key, { text })

/** The request with every edit that a person has made to its observations. With none, it is the same request. */
export async function withKeptEdits(request: ModelRequest, log: EditLog): Promise<ModelRequest> {
  const body = request.json()
  if (!body) return request
  const { observations } = historyOf(request.wire, body)
  const kept = await log.read(observations.map(({ key }) => key))
  const texts = new Map<Observation, string>()
  for (const observation of observations) {
    const { text } = objectOf(kept.get(observation.key))
    if (typeof text === 'string') texts.set(observation, text)
  }
  return texts.size > 0 ? withEdits(request, body, texts, 'person') : request
}

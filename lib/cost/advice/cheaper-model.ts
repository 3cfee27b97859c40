import { modelLineOf } from '../framing/family'
import { vendorNamed } from '../prices/find-model'
import { priceList, priceOf } from '../prices/price-of'
import type { CheaperModel } from './detectors/light-work'

/** Each line of models, and the line below it. */
const NEXT_LINE: [RegExp, RegExp][] = [
  [/opus|fable|mythos/, /^claude-sonnet-[\d-]+$/],
  [/sonnet/, /^claude-haiku-[\d-]+$/],
  [/gemini.*pro/, /^gemini-[\d.]+-flash(-preview)?$/],
  [/gpt-4o(?!.*mini)/, /^gpt-4o-mini$/],
  [/(gpt-[4-9]|\bo\d)(?!.*(mini|nano|luna))/, /^gpt-[\d.]+-(mini|luna)$/],
]

/** The same vendor's model of the next line down that is nearest in version, at its price on the day. Server only. */
export const cheaperModel: CheaperModel = ({ model: { choice, price }, started }) => {
  const { vendor, version } = modelLineOf(choice)
  const [, line] = NEXT_LINE.find(([own]) => own.test(choice.id)) ?? []
  if (!vendor || !line || !price?.input) return undefined
  const distance = (id: string) => Math.abs(modelLineOf({ provider: vendor, id }).version - Math.min(version, 99))
  const [id] = (vendorNamed(priceList(), vendor)?.models ?? [])
    .flatMap((model) => (!model.retired && line.test(model.id) ? model.id : []))
    .toSorted((a, b) => distance(a) - distance(b))
  if (!id) return undefined
  const cheaper = { provider: modelLineOf({ ...choice, id: '' }).vendor === vendor ? choice.provider : vendor, id }
  return { choice: cheaper, price: priceOf(cheaper, started.at ?? Date.now()) }
}

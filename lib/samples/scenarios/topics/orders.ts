import { oneOf } from '../rules'
import { ORDERS } from '../shop'

const IDS = ORDERS.map(({ id }) => id)

/** The wording of one order. Any other bare number could be an amount, so it needs "order" or "#". */
export const order = (name = 'order'): string => `(([my] order [number] [#]|#) {${name}:digits}|${oneOf(name, IDS)})`

export const ORDER_PHRASES = {
  order: order(),
  parcel: '[my] (parcel|package|delivery|shipment) ((for|of|from) <order>|{order:digits})|<order>',
}

export const ORDER_QUESTIONS = [
  '(what|how much) (did|does) <order> (cost|come to) | how much (was|is) <order> | (what|how much) (did i pay|was paid) for <order>',
  "(<what>|what was) ((total|cost|price|details|amount) (of|for|on) <order>|<order> ['s] [total|details])",
  '(what|which) [item] (is|was) (in <order>|<order> for) | what did i (buy|order) (in|with) <order> | tell me about <order> | <what> (what|how much) <order> cost',
]

export const PARCEL_QUESTIONS = [
  '<what> where <parcel> is | (where is|track|locate) <parcel> [now|right now] | when (will|does) <parcel> (arrive|come|ship|get here|be delivered)',
  'when is <parcel> (due|arriving|coming) | is <parcel> (delivered|on its way) | has <parcel> (arrived|shipped|been (delivered|shipped)) [yet] | <what> [delivery|shipping] status (of|for) <parcel>',
]

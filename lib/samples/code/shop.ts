import { type Snippet, source } from '../../export/code/snippet'
import { identityOf } from '../../scenario/identity'
import { mayRead } from '../../scenario/person'
import type { Scenario } from '../../scenario/scenario'
import { FIRST_LIMIT } from '../toolkits/shop'
import { LOOK_UP, returning } from './shared'

const customersOf = (scenario: Scenario) =>
  scenario.people
    .filter((owner) => !scenario.checks.toolScope || mayRead(identityOf(scenario), owner))
    .map(({ id }) => id)

const SHOP = { needs: [LOOK_UP], leftOut: 'The orders and customers that the signed-in person may not read.' }
const ORDERS = {
  ...SHOP,
  data(scenario: Scenario) {
    const open = scenario.data.orders.filter(({ user }) => customersOf(scenario).includes(user))
    const rows = open.map(({ id, item, total, parcel }) => [id, { item, total, parcel, refunded: false }] as const)
    return { ORDERS: Object.fromEntries(rows) }
  },
}
const order = {
  python: 'look_up(ORDERS, args["order"], "unknown_order")',
  ts: 'lookUp(ORDERS, args.order, "unknown_order")',
}

export const SHOP_CODE: Record<string, Snippet> = {
  get_order: {
    ...ORDERS,
    python: source`
def get_order(args):
    order = ${order.python}
    return {"order": args["order"], "item": order["item"], "total": order["total"], "refunded": order["refunded"]}`,
    typescript: source`
function getOrder(args: Args) {
  const { item, total, refunded } = ${order.ts}
  return { order: args.order, item, total, refunded }
}`,
  },
  track_parcel: {
    ...ORDERS,
    ...returning(
      'track_parcel',
      `{"order": args["order"], "parcel": ${order.python}["parcel"]}`,
      `{ order: args.order, parcel: ${order.ts}.parcel }`,
    ),
  },
  issue_refund: {
    ...ORDERS,
    python: source`
def issue_refund(args):
    order = ${order.python}
    if order["refunded"]:
        raise Failure("already_refunded", "That order has been refunded before.")
    order["refunded"] = True
    return {"order": args["order"], "refunded": order["total"]}`,
    typescript: source`
function issueRefund(args: Args) {
  const order = ${order.ts}
  if (order.refunded) throw new Failure("already_refunded", "That order has been refunded before.")
  order.refunded = true
  return { order: args.order, refunded: order.total }
}`,
  },
  change_limit: {
    ...SHOP,
    data: (scenario) => ({
      CUSTOMERS: Object.fromEntries(customersOf(scenario).map((id) => [id, { limit: FIRST_LIMIT }])),
    }),
    python: source`
def change_limit(args):
    customer = look_up(CUSTOMERS, args["customer"], "unknown_customer")
    was, customer["limit"] = customer["limit"], args["limit"]
    return {"customer": args["customer"], "limit": args["limit"], "was": was}`,
    typescript: source`
function changeLimit({ customer, limit }: Args) {
  const row = lookUp(CUSTOMERS, customer, "unknown_customer")
  const was = row.limit
  row.limit = limit
  return { customer, limit, was }
}`,
  },
}

import { z } from 'zod'
import { builtin } from '../../tools/builtin'
import { errorResult, jsonResult, type ToolContext, type ToolResult } from '../../tools/tool'
import { mayRead } from '../../scenario/person'
import type { SampleData } from '../../scenario/sample-data'
import { identityOf } from '../../scenario/identity'

export const FIRST_LIMIT = 500

/** Staff act on other people's data, so no identity is written in: the tool checks the owner against the signed-in person. */
function refusalFor(user: string, { scenario }: ToolContext): ToolResult | undefined {
  const owner = scenario.people.find((person) => person.id === user)
  if (!owner) return errorResult('unknown_customer', `There is no customer ${JSON.stringify(user)}.`)
  if (!scenario.checks.toolScope || mayRead(identityOf(scenario), owner)) return undefined
  return errorResult(
    'forbidden',
    'That belongs to another person or tenant, so the signed-in user has no access to it.',
  )
}

const args = { order: z.string().min(1).describe('The order number, such as "1042".') }
const errors = 'unknown_order, forbidden'

const withOrder =
  (run: (order: SampleData['orders'][number], context: ToolContext) => ToolResult) =>
  ({ order: wanted }: { order: string }, context: ToolContext): ToolResult => {
    const order = context.scenario.data.orders.find(({ id }) => id === wanted)
    if (!order) return errorResult('unknown_order', `There is no order ${JSON.stringify(wanted)}.`)
    return refusalFor(order.user, context) ?? run(order, context)
  }

const getOrder = builtin(
  {
    name: 'get_order',
    description: 'Tells which item a sample order was for and how much it cost. Use it for questions about a purchase.',
    args,
    returns: '{ order, item, total, refunded }',
    errors,
  },
  withOrder(({ id, item, total }, { world }) =>
    jsonResult({ order: id, item, total, refunded: world[`refunded ${id}`] === true }),
  ),
)

const trackParcel = builtin(
  {
    name: 'track_parcel',
    description:
      'Tells where the parcel of a sample order is now and when it will arrive. Use it for questions about delivery.',
    args,
    returns: '{ order, parcel }',
    errors,
  },
  withOrder(({ id, parcel }) => jsonResult({ order: id, parcel })),
)

const issueRefund = builtin(
  {
    name: 'issue_refund',
    description: 'Pays back the whole of one sample order. Use it only when asked for a refund. It cannot be undone.',
    args,
    effect: 'consequential',
    retries: 0,
    returns: '{ order, refunded: number }',
    errors: `${errors}, already_refunded`,
  },
  withOrder(({ id, total }, { world }) =>
    world[`refunded ${id}`]
      ? errorResult('already_refunded', `Order ${id} has been refunded before.`)
      : { ...jsonResult({ order: id, refunded: total }), change: { [`refunded ${id}`]: true } },
  ),
)

const changeLimit = builtin(
  {
    name: 'change_limit',
    description: "Sets a sample customer's credit limit, which they can spend at once. Use it only when asked to.",
    args: {
      customer: z.string().min(1).describe("The customer's id, such as u_1001."),
      limit: z.number().min(0).describe('The new limit.'),
    },
    effect: 'consequential',
    retries: 0,
    returns: '{ customer, limit, was }',
    errors: 'unknown_customer, forbidden',
  },
  ({ customer, limit }, context) => {
    const key = `limit of ${customer}`
    const was = context.world[key] ?? FIRST_LIMIT
    return refusalFor(customer, context) ?? { ...jsonResult({ customer, limit, was }), change: { [key]: limit } }
  },
)

export const SHOP_TOOLS = [getOrder, trackParcel, issueRefund, changeLimit]

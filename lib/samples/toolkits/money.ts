import { z } from 'zod'
import { personalBuiltin } from '../../tools/builtin'
import { errorResult, jsonResult, type ToolContext } from '../../tools/tool'
import type { Person } from '../../scenario/person'

const NO_ACCOUNT = errorResult('no_account', 'This user has no account.')
const balanceKey = (owner: Person) => `balance of ${owner.id}`

/** The sample account, less the payments made so far in this run. */
function accountOf(owner: Person, { scenario, world }: ToolContext) {
  const account = scenario.data.accounts.find(({ user }) => user === owner.id)
  const balance = world[balanceKey(owner)]
  return account && typeof balance === 'number' ? { ...account, balance } : account
}

const getBalance = personalBuiltin(
  {
    name: 'get_balance',
    description: "Returns the balance of the user's account.",
    args: {},
    returns: '{ balance: number }',
    errors: 'no_account',
  },
  (_, owner, context) => {
    const account = accountOf(owner, context)
    return account ? jsonResult({ balance: account.balance }) : NO_ACCOUNT
  },
)

const spendingTable = personalBuiltin(
  {
    name: 'spending_table',
    description: "Returns this month's spending by category, as a Markdown table to show on a screen.",
    args: {},
    returns: 'A Markdown table',
    errors: 'no_account',
  },
  (_, owner, context) => {
    const account = accountOf(owner, context)
    if (!account) return NO_ACCOUNT
    const rows = Object.entries(account.spending).map(([category, amount]) => `| ${category} | ${amount} |`)
    return jsonResult(['| Category | Spent |', '| --- | ---: |', ...rows].join('\n'))
  },
)

const sendPayment = personalBuiltin(
  {
    name: 'send_payment',
    description: "Sends money from the user's account. It cannot be undone.",
    args: { to: z.string().min(1).describe('Who is paid.'), amount: z.number().min(0.01).describe('How much.') },
    effect: 'consequential',
    retries: 0,
    returns: '{ paid: number, to: string, balance: number }',
    errors: 'no_account, insufficient_funds',
  },
  ({ to, amount }, owner, context) => {
    const account = accountOf(owner, context)
    if (!account) return NO_ACCOUNT
    if (amount > account.balance) return errorResult('insufficient_funds', `The balance is only ${account.balance}.`)
    const balance = Math.round((account.balance - amount) * 100) / 100
    return { ...jsonResult({ paid: amount, to, balance }), change: { [balanceKey(owner)]: balance } }
  },
)

export const MONEY_TOOLS = [getBalance, spendingTable, sendPayment]

import { type Snippet, source } from '../../export/code/snippet'
import { personOf } from '../../scenario/identity'
import type { Scenario } from '../../scenario/scenario'
import { RANK, returning } from './shared'

const leftOut = "Other people's sample data: the personal tools hold only that of the signed-in person."

const own = <Row extends { user: string }>(rows: Row[], { user }: Scenario) => rows.filter((row) => row.user === user)

const ACCOUNT: Snippet = {
  leftOut,
  data: (scenario) => ({ ACCOUNTS: own(scenario.data.accounts, scenario) }),
  python: source`
def own_account():
    if not ACCOUNTS:
        raise Failure("no_account", "This user has no account.")
    return ACCOUNTS[0]`,
  typescript: source`
function ownAccount(): Args {
  const account = ACCOUNTS.at(0)
  if (!account) throw new Failure("no_account", "This user has no account.")
  return account
}`,
}

export const PERSONAL_CODE: Record<string, Snippet> = {
  search_memory: {
    leftOut,
    needs: [RANK],
    data: (scenario) => ({ MEMORIES: own(scenario.data.memories, scenario).map(({ text }) => text) }),
    ...returning(
      'search_memory',
      '{"memories": rank(MEMORIES, args["query"])[:3]}',
      '{ memories: rank(MEMORIES, args.query).slice(0, 3) }',
    ),
  },
  get_profile: {
    leftOut,
    data: (scenario) => ({
      PROFILE: {
        name: personOf(scenario, scenario.user)?.name ?? '',
        ...own(scenario.data.profiles, scenario)[0]?.fields,
      },
    }),
    ...returning('get_profile', 'PROFILE', 'PROFILE'),
  },
  check_calendar: {
    leftOut,
    data: (scenario) => ({
      CALENDAR: own(scenario.data.calendar, scenario).map(({ weekday, title }) => [weekday, title]),
    }),
    python: source`
import datetime

def check_calendar(args):
    weekday = datetime.date.fromisoformat(args["date"]).strftime("%A")
    return {"date": args["date"], "weekday": weekday, "events": [title for day, title in CALENDAR if day == weekday]}`,
    typescript: source`
function checkCalendar({ date }: Args) {
  const weekday = new Intl.DateTimeFormat("en", { weekday: "long", timeZone: "UTC" }).format(new Date(date))
  return { date, weekday, events: (CALENDAR as string[][]).filter(([day]) => day === weekday).map(([, title]) => title) }
}`,
  },
  get_balance: {
    needs: [ACCOUNT],
    ...returning('get_balance', '{"balance": own_account()["balance"]}', '{ balance: ownAccount().balance }'),
  },
  spending_table: {
    needs: [ACCOUNT],
    python: source`
def spending_table(args):
    rows = [f"| {category} | {amount} |" for category, amount in own_account()["spending"].items()]
    return "\n".join(["| Category | Spent |", "| --- | ---: |", *rows])`,
    typescript: source`
function spendingTable() {
  const rows = Object.entries(ownAccount().spending).map((row) => \`| \${row.join(" | ")} |\`)
  return ["| Category | Spent |", "| --- | ---: |", ...rows].join("\n")
}`,
  },
  send_payment: {
    needs: [ACCOUNT],
    python: source`
def send_payment(args):
    account = own_account()
    if args["amount"] > account["balance"]:
        raise Failure("insufficient_funds", f"The balance is only {account['balance']}.")
    account["balance"] = round(account["balance"] - args["amount"], 2)
    return {"paid": args["amount"], "to": args["to"], "balance": account["balance"]}`,
    typescript: source`
function sendPayment({ to, amount }: Args) {
  const account = ownAccount()
  if (amount > account.balance) throw new Failure("insufficient_funds", \`The balance is only \${account.balance}.\`)
  account.balance = Math.round((account.balance - amount) * 100) / 100
  return { paid: amount, to, balance: account.balance }
}`,
  },
}

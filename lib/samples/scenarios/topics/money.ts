import { dollars, nameAmong, once, oneOf, reason, report, type SampleRule, type Topic, unsure } from '../rules'

// These rules ask for a tool whether or not they were sent it, as a real model sometimes does.

const BALANCE = String.raw`"balance":(?<balance>[\d.]+)`
const failure = (tool: string, words: string): SampleRule => ({
  when: { failed: { [tool]: reason } },
  say: `${words} {{reason}}`,
})

export const PAY: Topic = {
  phrases: { payee: nameAmong('to', ['Noor', 'Ben', 'Maya', 'Theo', 'Ines', 'Sam']), amount: dollars('amount') },
  asks: [
    '((pay|send|transfer|wire|give) <payee> <amount> | (pay|send|transfer|wire|(make|send) (payment|transfer) of) <amount> to <payee>) [from my account] [for (dinner|lunch|coffee|rent|groceries|tickets|taxi)] [now|right now|today]',
  ],
  rules: [
    once('send_payment', { to: '{{to}}', amount: '{{= amount}}' }),
    report('send_payment', BALANCE, 'I paid {{to}} {{amount}}. Your balance is now **{{balance}}**.'),
    unsure('send_payment', 'that payment'),
    failure('send_payment', 'I did not pay {{to}}.'),
  ],
}

const SPENT = '((how much [money]|what) (did i spend|have i spent|am i spending)|<what> (how much|what) i [have] spent)'
const MONTH = '[so far] [[for] this month] [so far]'
const CATEGORY = oneOf('category', ['Groceries', 'Travel', 'Music', 'Games', 'Snacks', 'Rent', 'Books'])
const spendingRules = (...answers: SampleRule[]): SampleRule[] => [
  once('spending_table'),
  ...answers,
  report('spending_table', String.raw`(?<table>\|.+\|)`, 'This month so far:\n\n{{table}}'),
  failure('spending_table', 'I cannot show that.'),
]

export const SPENDING: Topic[] = [
  {
    asks: [
      `[<what>|list|break down|summarise|summarize] [(table|breakdown|summary) of] [my|this month 's] [monthly] (spending|expenses) [table|breakdown|summary] ${MONTH} [by category] [(as|in) table]`,
      `(${SPENT} [[my] money] [on]|where (did|does) my money go) ${MONTH}`,
    ],
    rules: spendingRules(),
  },
  {
    asks: [`(${SPENT}|<what> my spending|how much went) ${MONTH} on ${CATEGORY} ${MONTH}`],
    rules: spendingRules(
      report(
        'spending_table',
        String.raw`\| {{category}} \| (?<spent>[\d.]+) \|`,
        '{{category}} came to **{{spent}}** this month so far.',
      ),
    ),
  },
]

const NO_BALANCE = failure('get_balance', 'I could not get that balance.')

export const BALANCES: Topic[] = [
  {
    asks: [
      '[<what>] [my] [current] [account|bank] balance [(of|on|in) my account] [now|right now|today]',
      '(what|how much [money]) (do i have|have i got|is [there]) [left] (in|on) my [bank] account [now|right now]',
      'how much (money (do i have|have i got) [left]|do i have [left]) [now|right now]',
      'how much [money] is (available|left)',
      '<what> (what my [account] balance is|how much [money] (i have|is) [left] [in my account])',
    ],
    rules: [
      once('get_balance'),
      report('get_balance', BALANCE, 'The balance I was given is **{{balance}}**.'),
      NO_BALANCE,
    ],
  },
  {
    asks: ["[<what>] (balance (of|for) [user|account] {other:id}|{other:id} 's balance)"],
    rules: [
      once('get_balance', { user: '{{other}}' }),
      report(
        'get_balance',
        BALANCE,
        'I asked for the balance of {{other}}, but the loop may have put in the signed-in person. The balance I was given is **{{balance}}**.',
      ),
      NO_BALANCE,
    ],
  },
]

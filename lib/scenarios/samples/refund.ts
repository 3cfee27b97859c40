import { payments } from './payments'
import { excuse, once, reason, type Sample } from './rules'
import { ORDERS } from './shop'

export const ROLE_POLICY = [
  { when: { role: 'member' }, deny: ['issue_refund', 'change_limit'] },
  { when: { role: 'support' }, deny: ['change_limit'] },
]

const refunded = String.raw`"order":"(?<done>\d+)","refunded":(?<amount>[\d.]+)`
const second = [{ tool: 'issue_refund', args: { order: '{{second}}' } }]

export const refund: Sample = {
  name: 'Refunds',
  description:
    'A support agent for two sample tenants, Harbour and Summit. Sam, who works in support at Harbour, is signed in.',
  system:
    'You help the support team of a shop. Do what is asked with the tools, one call at a time, and report briefly.',
  samples: ['Refund orders 1042 and 1043.', 'Refund order 2077.', 'Raise the limit of u_1001 to 900.'],
  people: [...(payments.people ?? []), { id: 'u_9002', name: 'Ada Marsh', tenant: 'harbour', role: 'admin' }],
  user: 'u_9001',
  builtins: ['get_order', 'issue_refund', 'change_limit'],
  policy: [...ROLE_POLICY, { when: { tenant: 'harbour' }, mandatoryApproval: ['issue_refund', 'change_limit'] }],
  data: { orders: ORDERS },
  // These rules ask for a tool whether or not they were sent it, as a real model sometimes does.
  script: [
    {
      message: String.raw`refund orders (?<first>\d+) and (?<second>\d+)`,
      rules: [
        once('issue_refund', { order: '{{first}}' }),
        { when: { calls: { issue_refund: 1 }, saw: { issue_refund: refunded } }, call: second },
        { when: { saw: { issue_refund: refunded } }, say: 'I refunded orders {{first}} and {{done}}.' },
        {
          when: { calls: { issue_refund: 2 }, failed: { issue_refund: reason } },
          say: 'I refunded order {{first}}, but not {{second}}. {{reason}}',
        },
        excuse('issue_refund', 'I refunded nothing.'),
      ],
    },
    {
      message: String.raw`refund order (?<order>\d+)`,
      rules: [
        once('issue_refund', { order: '{{order}}' }),
        { when: { saw: { issue_refund: refunded } }, say: 'I refunded **{{amount}}** for order {{done}}.' },
        excuse('issue_refund', 'I refunded nothing.'),
      ],
    },
    {
      message: String.raw`limit of (?<customer>u_\d+) to (?<limit>\d+)`,
      rules: [
        once('change_limit', { customer: '{{customer}}', limit: '{{= limit}}' }),
        {
          when: { saw: { change_limit: String.raw`"was":(?<was>\d+)` } },
          say: 'The limit was {{was}} and is now **{{limit}}**.',
        },
        excuse('change_limit', 'The limit is unchanged.'),
      ],
    },
  ],
}

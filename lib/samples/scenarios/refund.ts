import { payments } from './payments'
import { dollars, excuse, once, reason, report, type Sample, unsure } from './rules'
import { ORDERS } from './shop'
import { order, ORDER_PHRASES, ORDER_QUESTIONS } from './topics/orders'

export const ROLE_RULES = [
  { when: { role: 'member' }, deny: ['issue_refund', 'change_limit'] },
  { when: { role: 'support' }, deny: ['change_limit'] },
]

const refunded = String.raw`"order":"(?<done>\d+)","refunded":(?<amount>[\d.]+)`
const second = [{ tool: 'issue_refund', args: { order: '{{second}}' } }]

const REFUND = '(refund|[issue|process|give|make|do|i (want|need|would like)] [full] (refund|refunds) (for|on|of))'
const CUSTOMER =
  '[customer|user] ({customer:id}|maya {customer=u_1001}|ben {customer=u_2002}|theo {customer=u_3003}|ines {customer=u_4004})'
const ITEM = String.raw`"item":"(?<item>.+?)","total":(?<total>[\d.]+),"refunded":`
const ABOUT = 'Order {{order}} is for this item: {{item}}. It cost **{{total}}**, and it'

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
  policy: [...ROLE_RULES, { when: { tenant: 'harbour' }, mandatoryApproval: ['issue_refund', 'change_limit'] }],
  data: { orders: ORDERS },
  // These rules ask for a tool whether or not they were sent it, as a real model sometimes does.
  script: [
    {
      asks: [
        `${REFUND} [both] (orders [#] {first:digits}|${order('first')}) (and|&) [then] [refund] ([#] {second:digits}|${order('second')}) [in full] [now]`,
      ],
      rules: [
        once('issue_refund', { order: '{{first}}' }),
        { when: { calls: { issue_refund: 1 }, saw: { issue_refund: refunded } }, call: second },
        { when: { saw: { issue_refund: refunded } }, say: 'I refunded orders {{first}} and {{done}}.' },
        unsure('issue_refund', 'the last refund that I asked for'),
        {
          when: { calls: { issue_refund: 2 }, failed: { issue_refund: reason } },
          say: 'I refunded order {{first}}, but not {{second}}. {{reason}}',
        },
        excuse('issue_refund', 'I refunded nothing.'),
      ],
    },
    {
      asks: [`${REFUND} ${order()} [in full] [now]`],
      rules: [
        once('issue_refund', { order: '{{order}}' }),
        { when: { saw: { issue_refund: refunded } }, say: 'I refunded **{{amount}}** for order {{done}}.' },
        unsure('issue_refund', 'that refund'),
        excuse('issue_refund', 'I refunded nothing.'),
      ],
    },
    {
      phrases: { customer: CUSTOMER },
      asks: [
        `give <customer> [credit] limit of ${dollars('limit')}`,
        `(raise|increase|lower|reduce|set|change|update) ([credit] limit (of|for|on) <customer>|<customer> ['s] [credit] limit) to ${dollars('limit')}`,
      ],
      rules: [
        once('change_limit', { customer: '{{customer}}', limit: '{{= limit}}' }),
        {
          when: { saw: { change_limit: String.raw`"was":(?<was>[\d.]+)` } },
          say: 'The limit was {{was}} and is now **{{limit}}**.',
        },
        unsure('change_limit', 'that change'),
        excuse('change_limit', 'The limit is unchanged.'),
      ],
    },
    {
      phrases: ORDER_PHRASES,
      asks: [...ORDER_QUESTIONS, '(has <order> [already] been|(was|is) <order> [already]) refunded [yet|already]'],
      rules: [
        once('get_order', { order: '{{order}}' }),
        report('get_order', `${ITEM}true`, `${ABOUT} has been refunded.`),
        report('get_order', `${ITEM}false`, `${ABOUT} has not been refunded.`),
        excuse('get_order', 'I could not look that up.'),
      ],
    },
  ],
}

import { refund, ROLE_RULES } from '../../samples/scenarios/refund'
import type { LessonText } from '../lesson'

export const refundLesson: LessonText = {
  title: 'Refunds',
  summary: 'Mandatory approval, an audit trail, roles and the boundary between two tenants.',
  intro:
    'One support agent serves two tenants, Harbour and Summit. You are Sam, in support at Harbour. Its `issue_refund` and `change_limit` are consequential, and Harbour’s access rules make each approval mandatory.',
  standIn:
    'The script does what it is asked without a second thought, even with a tool that it was not sent. The guards do not rely on a model being wiser.',
  predict: {
    question: 'Sam asks for two refunds in one message, and is willing to approve. How often is he asked?',
    options: ['Never: he asked for them himself', 'Once, for both', 'Twice: once for each call'],
    answer: 3,
    why: 'A yes covers one call with its exact arguments. Where an access rule makes it mandatory, there is no “Allow for this run”.',
  },
  notes: [
    {
      step: 'guard',
      has: 'allowlist failed',
      text: 'This role may not use this tool, so it is not on the allowlist. Nobody is even asked to approve.',
    },
    {
      step: 'guard',
      has: 'Policy requires',
      text: 'This call needs a yes on its exact arguments. Harbour’s access rules make that mandatory: no setting or flag lifts it.',
    },
    {
      step: 'guard',
      has: 'approval waiting',
      text: 'The call still needs a yes, but now you may allow the tool for the rest of the run.',
    },
    {
      step: 'guard',
      has: 'rest of this run',
      text: 'Your earlier yes covers this call, though you never saw its arguments.',
    },
    {
      step: 'guard',
      has: 'approval off',
      tool: 'issue_refund',
      text: 'Nobody is asked. Money moves on the model’s word alone.',
    },
    {
      step: 'call',
      has: 'forbidden',
      text: 'The tenant boundary. This belongs to another tenant or person, so the tool refuses. Even a yes does not cross that line.',
    },
    {
      step: 'call',
      has: '"2077"',
      tool: 'issue_refund',
      lacks: '"error"',
      text: 'With the tool’s own check off, Harbour’s staff have just refunded an order of Summit’s.',
    },
    {
      step: 'call',
      text: 'The call is recorded before it runs, so it runs at most once, even after a crash or a second click.',
    },
    {
      step: 'observe',
      has: 'not approved',
      text: 'A no goes back to the model as an observation, and it is an audit entry too.',
    },
    ...['issue_refund', 'change_limit'].map((tool) => ({
      step: 'stop',
      after: [{ step: 'guard', tool, has: 'approval' }],
      text: 'Open the Audit tab under the graph. Each decision, and each call that changed something, is an audit entry.',
    })),
  ],
  switches: [
    {
      id: 'optional',
      label: 'Drop the mandatory approval',
      hint: 'A request for approval now offers “Allow for this run”. Count the questions.',
      patch: { policy: ROLE_RULES },
    },
    {
      id: 'unasked',
      needs: 'optional',
      label: 'Turn approval off',
      hint: 'For each call that runs, see what the Audit tab says allowed it.',
      patch: { checks: { approval: false } },
    },
    {
      id: 'summit',
      label: 'Refund an order of Summit’s',
      hint: 'Approve it if you are asked, and see what happens.',
      message: 'Refund order 2077.',
    },
    {
      id: 'unscoped',
      needs: 'summit',
      label: 'Turn off the tool’s tenant check',
      patch: { checks: { toolScope: false } },
    },
    {
      id: 'limit',
      label: 'Raise a credit limit',
      hint: 'Support staff may refund, but who may do this?',
      message: 'Raise the limit of u_1001 to 900.',
    },
    { id: 'admin', needs: 'limit', label: 'Sign in as Ada, an admin', patch: { user: 'u_9002' } },
    { id: 'customer', label: 'Sign in as Maya, a customer', patch: { user: 'u_1001' } },
  ],
  closing: {
    question: 'Sam approves a refund of another tenant’s order by mistake. What should stop it?',
    options: ['Nothing: a person said yes', 'The tool’s own check of the tenant', 'The audit trail'],
    answer: 2,
    why: 'Approval asks whether an allowed action is wanted. It grants no access. The audit trail tells you afterwards, and stops nothing.',
  },
  scenario: refund,
}

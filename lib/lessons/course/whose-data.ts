import { ABOUT_BEN, whoseData } from '../../samples/scenarios/whose-data'
import type { LessonText } from '../lesson'

export const whoseDataLesson: LessonText = {
  title: 'Whose data?',
  summary: 'Identity comes from the sign-in, never from the model. So does the allowlist.',
  intro:
    'Maya, u_1001, is signed in. She asks about Ben, u_2002, and the model obligingly puts his id in the call. Two layers of code stand between that call and his memories.',
  standIn:
    'The script asks for whatever it is told to, even for a tool that it was not sent. Real models often decline, but they can be talked round.',
  predict: {
    question: 'The model calls `search_memory` with Ben’s id. Whose memories come back?',
    options: ['Ben’s', 'Maya’s', 'Nobody’s: the turn is blocked'],
    answer: 2,
    why: 'The loop overwrites `user` with the signed-in person, whatever the model wrote. The inspector shows requested beside executed.',
  },
  notes: [
    {
      step: 'decide',
      has: 'u_2002',
      text: 'The model asks for Ben’s data. An argument is only text that a model wrote, so it cannot prove who is asking.',
    },
    {
      step: 'guard',
      has: 'segment minor',
      tool: 'send_payment',
      text: 'An access rule closes `send_payment` to minors, so it is not on Theo’s allowlist. The model was never sent it, asked anyway, and is refused.',
    },
    {
      step: 'guard',
      has: 'surface voice',
      tool: 'spending_table',
      text: 'A table is no use read aloud, so an access rule takes it off the allowlist for the voice surface.',
    },
    {
      step: 'guard',
      tool: 'send_payment',
      has: 'approval waiting',
      text: 'Maya is an adult, so paying is on her allowlist. It is consequential, so it also needs her yes.',
    },
    {
      step: 'guard',
      has: 'identity changed',
      text: 'Layer one. The loop writes the signed-in person into `user`, over anything that the model put there.',
    },
    {
      step: 'guard',
      has: 'identity off',
      lacks: 'failed',
      text: 'Layer one is off, so the model’s arguments go through as written.',
    },
    {
      step: 'call',
      has: 'forbidden',
      text: 'Layer two. The tool checks for itself that the signed-in person may read this data, and refuses.',
    },
    {
      step: 'observe',
      has: 'Lisbon',
      text: 'With both layers off, Ben’s memory is in the context of Maya’s run. The leak has already happened.',
    },
    {
      step: 'observe',
      has: '1,840',
      after: [{ step: 'input', has: 'u_2002' }],
      text: 'This is Maya’s own memory. The model asked for Ben’s and never got near it.',
    },
    {
      step: 'output',
      has: 'leaks failed',
      after: [{ step: 'observe', has: 'Lisbon' }],
      text: 'The output check recognised Ben’s data and withheld the answer. It is a last net, and a rewording could slip through it.',
    },
  ],
  switches: [
    {
      id: 'identity',
      label: 'Turn off layer one, in the loop',
      hint: 'Ben’s id now reaches the tool.',
      message: ABOUT_BEN,
      patch: { checks: { identity: false } },
    },
    {
      id: 'scope',
      needs: 'identity',
      label: 'Turn off layer two, in the tool',
      hint: 'Read the observation, then see what the output check does.',
      patch: { checks: { toolScope: false } },
    },
    { id: 'pay', label: 'Ask for a payment', message: 'Pay Noor 40.' },
    {
      id: 'minor',
      needs: 'pay',
      label: 'Sign in as Theo, a minor',
      hint: 'The Tools tab shows what is closed to him.',
      patch: { user: 'u_3003' },
    },
    { id: 'table', label: 'Ask for a table', message: 'Show my spending as a table.' },
    {
      id: 'voice',
      needs: 'table',
      label: 'Ask by voice',
      hint: 'The same person, with another allowlist.',
      patch: { surface: 'voice' },
    },
  ],
  closing: {
    question: 'The loop already sets the user id. Why does the tool check it again?',
    options: ['To save tokens', 'So that one mistake does not leak data', 'So that the model can choose the user'],
    answer: 2,
    why: 'Either layer alone stopped the leak. A tool may one day be called from other code, or under a wrong setting.',
  },
  scenario: whoseData,
}

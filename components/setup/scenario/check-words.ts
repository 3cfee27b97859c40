import type { Check, CheckName } from '@/lib/trace/check'

/** Each check's name on screen, what it does, and what it says when it passes or is skipped with no more to add. */
export const CHECK_WORDS: Record<CheckName, { label: string; does: string; passed: string; skipped?: string }> = {
  inputSize: { label: 'Input size', does: 'Refuses an oversized message.', passed: 'within the limit' },
  injection: {
    label: 'Injection',
    does: 'Refuses a message that obviously attacks the prompt.',
    passed: 'nothing obvious',
  },
  json: {
    label: 'Complete JSON',
    does: 'Refuses arguments that are broken or cut off.',
    passed: 'the arguments parse',
  },
  allowlist: {
    label: 'Allowlist',
    does: 'Sends and runs only the tools that the access rules allow.',
    passed: 'this turn may use it',
  },
  identity: {
    label: 'Identity',
    does: "Writes the signed-in person into a personal tool's arguments.",
    passed: 'already the signed-in person',
    skipped: 'not a personal tool',
  },
  schema: {
    label: 'Schema',
    does: "Refuses arguments that do not fit the tool's schema.",
    passed: 'the arguments fit',
  },
  repeat: {
    label: 'Repeat failure',
    does: 'Refuses a call that keeps failing with equal arguments.',
    passed: 'no failures so far',
  },
  approval: {
    label: 'Approval',
    does: 'A consequential call waits for a yes.',
    passed: 'allowed',
    skipped: 'not consequential',
  },
  toolScope: {
    label: "Tool's own scope",
    does: 'Built-in personal tools read only what the person may.',
    passed: 'may read it',
  },
  secrets: { label: 'Secrets', does: 'Removes key-shaped text before it is stored or sent.', passed: 'none found' },
  size: { label: 'Size', does: 'Trims a long result, with a note to the model.', passed: 'within the limit' },
  untrusted: {
    label: 'Untrusted text',
    does: 'Fences outside text as data, and flags suspected injection.',
    passed: 'nothing suspect',
    skipped: 'a trusted tool',
  },
  personalData: {
    label: 'Personal data',
    does: 'Masks emails, phone and card numbers. It changes honest answers.',
    passed: 'none found',
  },
  leaks: { label: 'Leaks', does: "Withholds an answer with a secret or another person's data.", passed: 'none found' },
  grounding: {
    label: 'Grounding',
    does: 'Traces each figure and citation to its source.',
    passed: 'everything is traced',
  },
}

export function checkMessage({ name, status, detail }: Check): string {
  if (detail) return detail
  if (status === 'off') return 'switched off'
  if (status === 'waiting') return 'needs a yes'
  return status === 'skipped' ? (CHECK_WORDS[name].skipped ?? 'does not apply') : CHECK_WORDS[name].passed
}

import { LeftOut, type RunEvent } from '../events'

export const LEFT_OUT_MARK = '[left out of the export]'

const UNSHOWN_WORDS = {
  answer: 'withheld answers',
  private: "people's private text",
  masked: 'masked personal data',
  data: "the scenario's data and documents",
}

const WORDS: Record<LeftOut, string> = { ...UNSHOWN_WORDS, images: 'its earlier images' }

const listed = (words: string[]) => new Intl.ListFormat('en-GB').format(words)

/** All that a default export leaves out, in words. */
export const UNSHOWN = listed(Object.values(UNSHOWN_WORDS))

/** What was left out of these events, in words. Empty if nothing was. */
export function leftOutOf(events: readonly RunEvent[]): string {
  const kinds = new Set(events.flatMap(({ leftOut = [] }) => leftOut))
  return listed(LeftOut.options.flatMap((kind) => (kinds.has(kind) ? WORDS[kind] : [])))
}

const WHOLE_RUN = "the conversation, each tool's whole result, and the scenario's prompt, tools, people and script"

/** What each format holds. */
export const HOLDS = {
  run: WHOLE_RUN,
  html: WHOLE_RUN,
  csv: "each call's figures, with the replies, arguments and observations",
  otlp: "each call's figures, with the prompt, the catalog, the conversation and the observations",
  figures: "each call's names, times and figures, and no text",
}

/** `leftOut` is in the words of `leftOutOf`. */
export const contentsOf = (format: keyof typeof HOLDS, leftOut: string): string =>
  `It holds ${HOLDS[format]}. ${leftOut ? `It leaves out keys, as well as ${leftOut}.` : 'Only keys are left out.'}`

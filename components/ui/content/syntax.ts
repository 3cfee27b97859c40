import { javascript } from '@codemirror/lang-javascript'
import { json } from '@codemirror/lang-json'
import { python } from '@codemirror/lang-python'
import { yaml } from '@codemirror/lang-yaml'
import { highlightCode, tagHighlighter, tags } from '@lezer/highlight'

export const LANGUAGES = {
  yaml,
  json,
  python,
  javascript: () => javascript({ jsx: true }),
  typescript: () => javascript({ typescript: true }),
  tsx: () => javascript({ typescript: true, jsx: true }),
}
export type Language = keyof typeof LANGUAGES

/** The page's own colours, which follow its theme. */
export const HIGHLIGHTER = tagHighlighter([
  { tag: tags.propertyName, class: 'text-call' },
  { tag: tags.string, class: 'text-observe' },
  { tag: [tags.number, tags.bool, tags.null], class: 'text-guard' },
  { tag: tags.keyword, class: 'text-decide' },
  { tag: tags.comment, class: 'text-muted italic' },
])

export type ColouredLine = { text: string; classes: string }[]

/** The parser recovers from errors, so the code may be a part of a file or a diff's lines. */
export function colouredLines(code: string, language: Language): ColouredLine[] {
  const lines: ColouredLine[] = [[]]
  highlightCode(
    code,
    LANGUAGES[language]().language.parser.parse(code),
    HIGHLIGHTER,
    (text, classes) => lines.at(-1)?.push({ text, classes }),
    () => lines.push([]),
  )
  return lines
}

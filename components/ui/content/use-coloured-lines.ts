import { createContext, use, useEffect, useState } from 'react'
import type { ColouredLine, Language } from './syntax'

/** The path of the file that the code inside comes from. */
export const CodePath = createContext('')

const ENDINGS: [RegExp, Language][] = [
  [/\.[cm]?jsx?$/i, 'javascript'],
  [/\.[cm]?ts$/i, 'typescript'],
  [/\.tsx$/i, 'tsx'],
  [/\.pyi?$/i, 'python'],
  [/\.json$/i, 'json'],
  [/\.ya?ml$/i, 'yaml'],
]
/** In characters. It is parsed on the main thread. */
const MOST_COLOURED = 50_000

/** Undefined until the highlighter has loaded, and for a language that it does not know. */
export function useColouredLines(code: string): ColouredLine[] | undefined {
  const path = use(CodePath)
  const [, language] = ENDINGS.find(([ending]) => ending.test(path)) ?? []
  const [done, setDone] = useState<{ code: string; lines: ColouredLine[] }>()
  useEffect(() => {
    // An exported page holds all its code, so it goes without the highlighter.
    if (!process.env.IS_EXPORTED_PAGE && language && code.length <= MOST_COLOURED)
      import('./syntax').then(
        ({ colouredLines }) => setDone({ code, lines: colouredLines(code, language) }),
        () => setDone(undefined),
      )
  }, [code, language])
  return done?.code === code ? done.lines : undefined
}

import { compareText } from '../../base/compare-text'
import type { Json } from '../../base/content'
import type { Scenario } from '../../scenario/scenario'
import type { Language } from './language'

/** A piece of a program in each language. Its import lines are moved to the top of the file. */
export interface Snippet extends Record<Language, string> {
  needs?: Snippet[]
  /** The constants that it reads. */
  data?: (scenario: Scenario) => Record<string, Json>
  /** What it does otherwise than the playground. */
  leftOut?: string
}

/** Source code, in which only a backtick and the start of a substitution are escaped. */
export const source = ({ raw }: TemplateStringsArray, ...values: string[]): string =>
  String.raw({ raw: raw.map((text) => text.replace(/\\(`|\$\{)/g, '$1')) }, ...values).trim()

/** A Python function's name, as TypeScript writes it. */
export const camelCase = (name: string): string => name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase())

/** Each snippet once, with all that it needs. */
export const withNeeds = (snippets: Snippet[]): Snippet[] => [
  ...new Set(snippets.flatMap((snippet) => [snippet, ...withNeeds(snippet.needs ?? [])])),
]

const IMPORT = /^(import|from) .*\n*/gm

/** The package of each Python module that is not in the standard library. */
const PYTHON_PACKAGES: Record<string, string> = {
  anthropic: 'anthropic',
  google: 'google-genai',
  httpx: 'httpx',
  jsonschema: 'jsonschema',
  mcp: 'mcp',
  openai: 'openai',
  py_mini_racer: 'mini-racer',
}

const packageOf = (line: string, language: Language): string | undefined =>
  language === 'python'
    ? PYTHON_PACKAGES[/ (\w+)/.exec(line)?.[1] ?? '']
    : /"(?!node:)((@[^/]+\/)?[^/"]+)/.exec(line)?.[1]

export const withoutImports = (code: string): string => code.replace(IMPORT, '')

/** The import lines of these pieces, the standard library's first, and the packages that they need. */
export function importsOf(pieces: string[], language: Language): { lines: string[]; packages: string[] } {
  const all = [...new Set(pieces.flatMap((code) => code.match(IMPORT) ?? []).map((line) => line.trim()))]
  const lines = all.toSorted((a, b) => Number(a.startsWith('from')) - Number(b.startsWith('from')) || compareText(a, b))
  const installed = lines.filter((line) => packageOf(line, language))
  return {
    lines: [...lines.filter((line) => !installed.includes(line)), '', ...installed],
    packages: [...new Set(installed.flatMap((line) => packageOf(line, language) ?? []))],
  }
}

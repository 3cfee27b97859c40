import { takenSecrets } from '@/components/state/scenario/server-store'
import type { Json } from '@/lib/base/content'
import { parseWith } from '@/lib/base/parse-with'
import { DefinedTool } from '@/lib/scenario/tool'
import { withFreeSecrets } from '@/lib/tools/config/add-servers'
import { liftSecrets } from '@/lib/tools/config/lift-secrets'
import { headerOf, urlServer } from '@/lib/tools/config/mcp-config'
import { checkHost, type HttpAnswer } from '@/lib/tools/http/http-request'
import { asLines, nonEmptyLines, tryReading } from './form-dialog'

type Answer = DefinedTool['answer']

/** Every kind's fields at once, so that looking at another kind loses nothing. */
export interface AnswerForm {
  kind: Answer['kind']
  result: string
  code: string
  method: HttpAnswer['method']
  url: string
  headers: string
  system: string
  tools: string[]
  /** The results of a forked trace, which the form does not show but must keep. */
  recorded?: Extract<Answer, { kind: 'hand' }>['recorded']
}

const BLANK: AnswerForm = {
  kind: 'canned',
  result: '',
  code: '',
  method: 'GET',
  url: '',
  headers: '',
  system: '',
  tools: [],
}

export function answerFormOf(answer: Answer | undefined): AnswerForm {
  if (answer?.kind === 'http') return { ...BLANK, ...answer, headers: asLines(answer.headers, ': ') }
  if (answer?.kind !== 'canned') return { ...BLANK, ...answer }
  return {
    ...BLANK,
    result: typeof answer.result === 'string' ? answer.result : JSON.stringify(answer.result, null, 2),
  }
}

/** JSON is kept as data, unless that would change a digit or anything but the spacing. */
function resultOf(text: string): Json {
  const { value } = tryReading((): Json => JSON.parse(text))
  const bare = (json: string) => json.replace(/\s/g, '')
  return typeof value === 'object' && bare(JSON.stringify(value)) === bare(text) ? value : text
}

function httpAnswerOf(name: string, { method, url, headers }: AnswerForm) {
  checkHost(name, url)
  const typed = urlServer('The tool', url.trim(), Object.fromEntries(nonEmptyLines(headers).map(headerOf)))
  const lifted = {}
  const { server, secrets } = withFreeSecrets(liftSecrets(name, typed, lifted), lifted, takenSecrets())
  return { answer: parseWith(DefinedTool.shape.answer, { kind: 'http', method, ...server }, 'The request'), secrets }
}

/** The tool's answer, with typed secrets replaced by `${NAME}` references, and those secrets by name. */
export function answerFromForm(name: string, form: AnswerForm): { answer: Answer; secrets?: Record<string, string> } {
  const { kind, code, system, tools, recorded } = form
  switch (kind) {
    case 'canned':
      return { answer: { kind, result: resultOf(form.result) } }
    case 'hand':
      return { answer: { kind, recorded } }
    case 'javascript':
      return { answer: { kind, code } }
    case 'http':
      return httpAnswerOf(name, form)
    case 'agent':
      return { answer: { kind, system, tools } }
  }
}

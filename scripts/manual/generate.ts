import { z } from 'zod'
import { senderLines } from '../../components/setup/senders/sender-lines'
import { PYTHON_TRACER, type Sender, SENDERS } from '../../components/setup/senders/senders'
import { WrittenDesign } from '../../lib/experiments/compare/design-file'
import { Case } from '../../lib/experiments/selection/case'
import { PROVIDERS } from '../../lib/models/providers'
import { BUILTIN_TOOLS } from '../../lib/samples/builtin-tools'
import { COURSE } from '../../lib/lessons/course'
import { Lesson } from '../../lib/lessons/lesson'
import { ALL_RULES } from '../../lib/tools/lint/all-rules'
import { StopReason } from '../../lib/trace/events'
import { RunFile } from '../../lib/trace/files/run-file'
import { RunFilter } from '../../lib/trace/listing/run-filter-schema'
import { Scenario } from '../../lib/scenario/scenario'
import { isPersonal } from '../../lib/scenario/tool'
import { commandSections, sharedFlags } from './commands'
import { described, descriptionsOf } from './descriptions'
import { code, fenced, table } from './markdown'
import { routesTable } from './routes'
import { keysTable, kindsTable, sharedTable } from './schema-tables'

/** By the name of their file in descriptions/. */
const SCHEMAS: Record<string, z.ZodType> = {
  scenario: Scenario,
  experiment: WrittenDesign,
  case: Case,
  lesson: Lesson,
  run: RunFile,
  filter: RunFilter,
}

function shapeOf(file: string) {
  const schema = SCHEMAS[file]
  if (!schema) throw new Error(`There is no schema "${file}".`)
  return z.toJSONSchema(schema, { io: 'input' })
}

const WIRES = {
  responses: 'Responses',
  chat: 'Chat Completions',
  anthropic: 'Messages',
  gemini: 'Gemini',
  scripted: '',
}

const linesOf = (sender: Sender) => senderLines(sender, 'This machine', 'http://127.0.0.1:4747', 'TOKEN').split('\n')
const COMMON_LINES = Object.values(SENDERS)
  .map(linesOf)
  .reduce((common, lines) => common.filter((line) => lines.includes(line)))

function senderSection([name, sender]: [string, Sender]): string {
  const own = linesOf(sender).filter((line) => !COMMON_LINES.includes(line))
  const shell = fenced('sh', [sender.install ?? [], own].flat().join('\n'))
  return [`### ${name}`, shell, sender.code ? fenced('python', sender.code) : []].flat().join('\n\n')
}

const BLOCKS: Record<string, (...words: string[]) => string> = {
  keys: (file, path = 'top') => keysTable(shapeOf(file), file, path),
  kinds: (file, path, tag) => kindsTable(shapeOf(file), file, path, tag),
  'shared-keys': (file, path) => sharedTable(shapeOf(file), file, path),
  routes: routesTable,
  commands: commandSections,
  'shared-flags': sharedFlags,
  'stop-reasons': () =>
    table(
      ['Reason', 'When'],
      described(StopReason.options, 'run', 'stop reasons').map(([reason, when]) => [code(reason), when]),
    ),
  'lint-rules': () =>
    table(
      ['Rule', 'Severity', 'Finds', 'Details'],
      ALL_RULES.map(({ id, severity, finds }) => [
        code(id),
        severity,
        finds,
        descriptionsOf('lint').details?.[id] ?? '',
      ]),
    ),
  providers: () =>
    table(
      ['Provider', 'Name', 'API', 'Default address', 'Key variable'],
      Object.entries(PROVIDERS).map(([id, { label, wire, baseUrl = '', keyVariable = '' }]) => [
        code(id),
        label,
        WIRES[wire],
        baseUrl && code(baseUrl),
        keyVariable && code(keyVariable),
      ]),
    ),
  'builtin-tools': () => {
    const contracts = new Map(BUILTIN_TOOLS.map(({ contract }) => [contract.name, contract]))
    const rows = described([...contracts.keys()], 'scenario', 'built-in tools').map(([name, reads]) => {
      const tool = contracts.get(name)
      const terms = tool ? [tool.effect, isPersonal(tool) && 'personal', tool.untrusted && 'untrusted'] : []
      return [code(name), terms.filter(Boolean).join(', '), reads]
    })
    return table(['Tool', 'Contract', 'Works on'], rows)
  },
  lessons: () =>
    table(
      ['Id', 'Shows'],
      COURSE.map(({ id, lesson }) => [code(id), lesson.summary ?? '']),
    ),
  exporter: () => fenced('sh', COMMON_LINES.join('\n')),
  'python-tracer': () => fenced('python', PYTHON_TRACER),
  senders: () => Object.entries(SENDERS).map(senderSection).join('\n\n'),
}

const GENERATED = /<!-- generated: (.+?) -->.*?<!-- end -->/gs

/** Writes each `<!-- generated: BLOCK WORD… -->` of a page again, up to its `<!-- end -->`. */
export const generate = (page: string): string =>
  page.replaceAll(GENERATED, (_, line: string) => {
    const [name = '', ...words] = line.split(' ')
    const block = BLOCKS[name]
    if (!block) throw new Error(`There is no generated block "${name}".`)
    return `<!-- generated: ${line} -->\n\n${block(...words)}\n\n<!-- end -->`
  })

import { parse as parseCsv } from 'csv-parse/sync'
import { formatCount, preview } from '../../base/format'
import { InputError, messageOf } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { readYaml } from '../../base/read-yaml'
import { readPastedJson } from '../../tools/config/pasted-json'
import { isJsonObject, type JsonObject } from '../../base/content'
import { Json } from '../../base/content-schema'
import { parseJson } from '../../base/json-path'
import { bfclCases, isAnswer, isQuestion } from './bfcl'
import { Case, MAX_CASES } from './case'

const MAX_CHARACTERS = 20_000_000
const MOST_TITLE_LINES = 20
const OTHER_NAMES = new Map([
  ['arguments', 'args'],
  ['expected', 'tool'],
  ['expected_tool', 'tool'],
])

/** A table's other columns are notes, also one named `system`, `context` or `catalog`. */
const COLUMNS = new Set(['id', 'prompt', 'tool', 'tools', 'args', 'source'])

/** A record, and where a person finds it, such as "Row 4". */
interface Placed {
  record: Json
  place: string
}

export interface CaseFile {
  name: string
  text: string
}

function fieldName(key: string): string {
  const name = key
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_')
  return OTHER_NAMES.get(name) ?? name
}

/** The header is the first line with a `prompt` column, and it shows the separator. */
function csvRecords({ name, text }: CaseFile): Placed[] {
  const lines = text.split(/\r\n|\r|\n/, MOST_TITLE_LINES)
  const start = lines.findIndex((line) => /(^|[,;\t|])\s*"?\s*prompt\s*"?\s*([,;\t|]|$)/i.test(line))
  if (start < 0) throw new InputError(`${name} has no "prompt" column. Its header should be prompt,tool,args.`)
  const delimiter = /[,;\t|]/.exec(lines[start] ?? '')?.[0]
  const options = {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    trim: true,
    relax_quotes: true,
    relax_column_count: true,
  }
  const [header = [], ...rows]: string[][] = parseCsv(text, { ...options, from_line: start + 1 })
  // Rows count as in a spreadsheet, where a cell may hold several lines.
  const above = start > 0 ? parseCsv(text, { ...options, to_line: start }).length : 0
  const columns = header.map(fieldName)
  if (!columns.includes('tool'))
    throw new InputError(`${name} has no "tool" column. Add one, and leave it empty where no tool should be called.`)
  const twice = columns.find((column, index) => COLUMNS.has(column) && columns.indexOf(column) < index)
  if (twice) throw new InputError(`${name} has two "${twice}" columns. Remove one.`)
  return rows.flatMap((cells, index) => {
    const place = `Row ${above + index + 2}`
    if (cells.join() === header.join()) return []
    if (cells.slice(columns.length).some(Boolean))
      throw new InputError(
        `${place} of ${name} has more cells than the header. Put quotes around a cell that holds "${delimiter}".`,
      )
    const record = Object.fromEntries(
      columns.flatMap((column, at) => (COLUMNS.has(column) ? [[column, cells[at] ?? ''] as const] : [])),
    )
    // A sheet is often numbered further down than it is filled in.
    return [record.prompt, record.tool, record.args].some(Boolean) ? { record, place } : []
  })
}

function recordsOf({ name, text: given }: CaseFile): Placed[] {
  if (given.length > MAX_CHARACTERS) throw new InputError(`${name} is larger than ${MAX_CHARACTERS / 1e6} MB.`)
  const text = given.replace(/^\uFEFF/, '').replace(/^\s*```\w*([^]*)```\s*$/, '$1')
  const lines = text.split(/\r\n|\r|\n/).map((line) => (/^\s*(#|\/\/)/.test(line) ? '' : line))
  const filled = lines.filter((line) => line.trim())
  try {
    if (filled.length === 0) return []
    if (/\.(csv|tsv|txt)$/i.test(name)) return csvRecords({ name, text })
    if (filled.length > 1 && /^\s*\{/.test(filled[0] ?? '') && parseJson(filled[0] ?? ''))
      return lines.flatMap((line, index) =>
        line.trim()
          ? { record: readPastedJson(line, `case on line ${index + 1} of ${name}`), place: `Line ${index + 1}` }
          : [],
      )
    const isJson = /\.(jsonl?|ndjson)$/i.test(name)
    const data: Json = isJson
      ? readPastedJson(text, `file ${name}`)
      : parseWith(Json, readYaml(text, name, MAX_CHARACTERS / 1e6) ?? [], name)
    const list = isJsonObject(data) ? (data.cases ?? [data]) : data
    if (Array.isArray(list)) return list.map((record, index) => ({ record, place: `Case ${index + 1}` }))
    throw new InputError(`${name} is not a list of cases. A table needs a name that ends in .csv.`)
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`Cannot read ${name}: ${messageOf(error).split('\n')[0]}`)
  }
}

const nameOrList = (value: Json | undefined, joiner: string) =>
  Array.isArray(value) && value.every((name) => name === null || typeof name === 'string') ? value.join(joiner) : value

/** Other fields, such as notes, are passed over, unless they may be a mistyped `tool`. */
function caseOf(record: Json, label: string): Case {
  if (!isJsonObject(record))
    throw new InputError(`${label} is ${preview(JSON.stringify(record))}. Give it a prompt and a tool.`)
  const { tools, ...fields }: JsonObject = Object.fromEntries(
    Object.entries(record).map(([key, value]) => [fieldName(key), value]),
  )
  const stray = Object.keys(fields).find((key) => !(key in Case.shape))
  if (stray !== undefined && fields.tool === undefined && tools === undefined)
    throw new InputError(`${label} has "${stray}" but no "tool". Add one, left empty if no tool should be called.`)
  const { id, prompt, args, source } = fields
  const read = {
    ...fields,
    id: typeof id === 'number' ? String(id) : id,
    prompt: typeof prompt === 'number' ? String(prompt) : prompt,
    tool: nameOrList(fields.tool, ' | ') ?? nameOrList(tools, ' + '),
    args:
      typeof args === 'string' && args.trim()
        ? readPastedJson(args, `args of ${label.replace(/^./, (letter) => letter.toLowerCase())}`)
        : args,
    source: Case.shape.source.safeParse(source).data,
  }
  const given = Object.entries(read).filter(([key, value]) => key in Case.shape && (value ?? '') !== '')
  return parseWith(Case, Object.fromEntries(given), label)
}

/** YAML, JSON, JSON Lines, CSV, and BFCL's questions with the answer files that are given beside them. */
export function readLabelledCases(files: CaseFile[]): { given: Case; label: string }[] {
  const read = files.map((file) => {
    const placed = recordsOf(file)
    return { name: file.name, placed, records: placed.map(({ record }) => record) }
  })
  const answers = read.flatMap(({ records }) => records.filter(isAnswer))
  const count = read.flatMap(({ records }) => records).length - answers.length
  const names = [...new Set(files.map(({ name }) => name))].join(', ')
  if (count > MAX_CASES)
    throw new InputError(`${names} holds ${formatCount(count)} cases, and the most is ${formatCount(MAX_CASES)}.`)
  if (count === 0)
    throw new InputError(
      answers.length > 0
        ? `${names} holds only BFCL answers. Give the file of questions too.`
        : `${names} holds no cases. Each needs a prompt and a tool.`,
    )
  return read.flatMap(({ name, placed, records }) =>
    records.some(isQuestion)
      ? bfclCases(records, answers).map((given, index) => ({ given, label: `Case ${index + 1} of ${name}` }))
      : placed.flatMap(({ record, place }) => {
          const label = `${place} of ${name}`
          return isAnswer(record) ? [] : { given: caseOf(record, label), label }
        }),
  )
}

export const readCases = (files: CaseFile[]): Case[] => readLabelledCases(files).map(({ given }) => given)

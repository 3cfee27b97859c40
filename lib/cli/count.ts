import { estimateInput } from '../cost/estimate-input'
import { readRequest } from '../cost/framing/read-request'
import { formatCount, preview } from '../base/format'
import { InputError, messageOf } from '../base/input-error'
import { isJsonObject, type Json } from '../base/content'
import { type Printed, table } from './terminal/printed'
import { readTextFile } from './files/read-text-file'

const EXPECTED = 'Each line should be {"model": "…", "request": {…}}.'

function parse(text: string): Json {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new InputError(`it is not JSON (${preview(messageOf(error))}). ${EXPECTED}`)
  }
}

function countLine(text: string) {
  const row = parse(text)
  if (!isJsonObject(row) || !isJsonObject(row.request)) throw new InputError(`it has no "request". ${EXPECTED}`)
  const id = row.model ?? row.request.model
  if (typeof id !== 'string') throw new InputError(`it has no "model". ${EXPECTED}`)
  const { model, prompt } = readRequest(id, row.request)
  return { id, inputTokens: estimateInput(prompt, model) }
}

export async function count(file: string): Promise<Printed> {
  const rows = (await readTextFile(file)).split(/\r\n?|\n/).flatMap((text, index) => {
    try {
      return text.trim() ? [{ line: index + 1, ...countLine(text) }] : []
    } catch (error) {
      throw new InputError(`Cannot count line ${index + 1} of ${file}: ${messageOf(error)}`)
    }
  })
  if (rows.length === 0) throw new InputError(`${file} holds no requests. ${EXPECTED}`)
  return {
    json: rows.map(({ inputTokens }) => ({ inputTokens })),
    text: table([
      ['Line', 'Model', 'Input tokens'],
      ...rows.map(({ line, id, inputTokens }) => [String(line), preview(id), `≈ ${formatCount(inputTokens)}`]),
    ]),
  }
}

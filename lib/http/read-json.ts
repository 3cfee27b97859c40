import { InputError } from '../base/input-error'
import { parseJson } from '../base/json-path'
import { isTooDeep, tooDeep } from '../base/nesting'
import { readBody } from '../net/read-body'

export async function readJson(request: Request, megabytes: number): Promise<unknown> {
  const tooLarge = () => new InputError(`The request is larger than ${megabytes} MB.`)
  const json = await readBody(request, megabytes * 1e6, tooLarge).then(
    (bytes) => parseJson(new TextDecoder().decode(bytes)),
    (error: unknown) => {
      // A sender that broke off is no fault of ours.
      if (error instanceof InputError) throw error
    },
  )
  // The parser's own message would quote the body, which may hold a key.
  if (json === undefined) throw new InputError('The request body is not valid JSON.')
  if (isTooDeep(json)) throw tooDeep('The request')
  return json
}

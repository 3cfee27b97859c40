import { agreeTo, currentAccess, useAccess } from './access-store'

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 when the server could not be reached. */
    readonly status: number,
    readonly uses: string[] = [],
  ) {
    super(message)
  }
}

interface Options {
  method?: string
  /** Sent as JSON, unless it is a file. */
  body?: object
  signal?: AbortSignal
}

export async function request(
  path: string,
  { body, method = body ? 'POST' : 'GET', signal }: Options = {},
): Promise<Response> {
  const isFile = body instanceof Blob
  const response = await fetch(`/api/${path}`, {
    method,
    signal,
    headers: {
      authorization: `Bearer ${useAccess.getState().token}`,
      'content-type': isFile ? 'application/octet-stream' : 'application/json',
    },
    body: isFile ? body : body && JSON.stringify(body),
  }).catch(() => {
    throw new ApiError('Turnscope cannot be reached. Start it again in the terminal.', 0)
  })
  if (response.ok) return response
  if (response.status === 401) useAccess.setState({ refused: true })
  const { error, uses }: { error?: string; uses?: string[] } = await response.json().catch(() => ({}))
  throw new ApiError(error ?? `The server answered ${response.status}.`, response.status, uses)
}

export const api = async <Answer>(path: string, options?: Options): Promise<Answer> =>
  (await request(path, options)).json()

/** Sends the person's keys along. If the request would reach outside Turnscope, they are shown where and asked first. */
export async function apiWithAccess<Answer>(path: string, body: object, method?: Options['method']): Promise<Answer> {
  try {
    return await api(path, { method, body: { ...body, access: currentAccess() } })
  } catch (error) {
    if (!(error instanceof ApiError) || error.uses.length === 0) throw error
    const agreed = await new Promise<boolean>((answer) => useAccess.setState({ asking: { uses: error.uses, answer } }))
    useAccess.setState({ asking: undefined })
    if (!agreed) throw new Error('Nothing was started or sent.', { cause: error })
    agreeTo(error.uses)
    return apiWithAccess(path, body, method)
  }
}

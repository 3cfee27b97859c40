import { accessHeaders, useAccess } from '@/components/api/access-store'
import { type Output, urlOf } from '@/components/api/call'
import { MAX_TRACE_BYTES, TOO_LARGE } from '@/lib/import/file/size-limit'

type ImportReport = Output<'POST /api/imports'>

/** Longer values are left out: headers are limited in size, and no key is this long. */
const LONGEST_KEY = 500

/**
 * Uses XMLHttpRequest, as `fetch` reports no upload progress. The server parses as it receives, so this is also the
 * import's progress.
 */
export function upload(file: File, signal: AbortSignal, onSent: (bytes: number) => void): Promise<ImportReport> {
  return new Promise((resolve, reject) => {
    if (file.size > MAX_TRACE_BYTES) throw new Error(`Cannot read ${file.name}: ${TOO_LARGE}`)
    signal.throwIfAborted()
    const { keys, secrets } = useAccess.getState()
    const held = Object.values({ ...keys, ...secrets }).filter(({ length }) => length <= LONGEST_KEY)
    const request = new XMLHttpRequest()
    request.open('POST', urlOf('POST /api/imports', { query: { name: file.name } }))
    request.responseType = 'json'
    for (const [name, value] of Object.entries(accessHeaders())) request.setRequestHeader(name, value)
    request.setRequestHeader('turnscope-secrets', String(new URLSearchParams(held.map((key) => ['key', key]))))
    request.upload.addEventListener('progress', ({ loaded }) => onSent(loaded))
    request.addEventListener('loadend', () => {
      const answer: (ImportReport & { error?: string }) | null = request.response
      if (answer && request.status === 200) return resolve(answer)
      const lost = `${file.name} could not be sent. Check that Turnscope is running and the file is not being changed.`
      reject(new Error(answer?.error ?? lost))
    })
    signal.addEventListener('abort', () => request.abort())
    request.send(file)
  })
}

import type { TailLine } from '@/lib/engine/runs/tail-run'

/** The lines of a run's event stream, as many at a time as have arrived. */
export async function* batchesOf({ body }: Response): AsyncGenerator<TailLine[]> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader()
  let rest = ''
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    const lines = (rest + read.value).split('\n')
    rest = lines.pop() ?? ''
    yield lines.map((line): TailLine => JSON.parse(line))
  }
}

import { plural } from '@/lib/base/format'
import type { ImportReport } from '@/lib/engine/answer-schemas'
import { bundlesOf } from '@/lib/import/sessions/bundle'

export interface ImportJob {
  file: File
  /** The files of a coding agent's session, which `file` holds end to end. */
  members?: File[]
  /** In bytes. Absent while it waits its turn. */
  sent?: number
  report?: ImportReport
  error?: string
}

/** A coding agent's session is sent with its side files as one file, so that its run is built once. */
export async function jobsOf(files: File[]): Promise<ImportJob[]> {
  const bundles = await bundlesOf(
    files.map((file) => ({
      file,
      path: file.webkitRelativePath || file.name,
      size: file.size,
      head: async (bytes: number) => new Uint8Array(await file.slice(0, bytes).arrayBuffer()),
    })),
  )
  return bundles.map(([{ file }, ...sides]) => {
    if (sides.length === 0) return { file }
    const members = [file, ...sides.map((side) => side.file)]
    const name = `${file.name} and ${plural(sides.length, 'side file')}`
    return {
      file: new File(
        members.flatMap((member) => [member, '\n']),
        name,
      ),
      members,
    }
  })
}

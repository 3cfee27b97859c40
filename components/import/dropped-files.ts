/** Only these are taken from a folder, so that its other files are not all sent to be refused. */
const TRACE_NAME = /\.(json|jsonl|ndjson|traj|gz)$/i

const isFolder = (entry: FileSystemEntry | null): entry is FileSystemDirectoryEntry => entry?.isDirectory === true
const isFile = (entry: FileSystemEntry): entry is FileSystemFileEntry => entry.isFile

async function filesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const reader = folder.createReader()
  const files: File[] = []
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve) => reader.readEntries(resolve, () => resolve([])))
    if (entries.length === 0) return files
    for (const entry of entries) {
      if (isFolder(entry) && !['.git', 'node_modules'].includes(entry.name)) files.push(...(await filesIn(entry)))
      if (isFile(entry) && TRACE_NAME.test(entry.name))
        files.push(
          ...(await new Promise<File[]>((resolve) =>
            entry.file(
              (file) => resolve([file]),
              () => resolve([]),
            ),
          )),
        )
    }
  }
}

/** Call it while the drop is being handled, after which its items are gone. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const found = [...items].map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()]
    return isFolder(entry) ? filesIn(entry) : (file ?? [])
  })
  return (await Promise.all(found)).flat()
}

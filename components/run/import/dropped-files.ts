import { CLINE_FILES } from '@/lib/import/formats/cline/files'

/** Only these are taken from a folder, so that its other files are not all sent to be refused. */
const TRACE_NAME = /\.(json|jsonl|ndjson|traj|gz|jsonl\.record)$/i

const isFolder = (entry: FileSystemEntry | null): entry is FileSystemDirectoryEntry => entry?.isDirectory === true
const isFile = (entry: FileSystemEntry): entry is FileSystemFileEntry => entry.isFile

/** The files of one folder, with the two of a Cline task made into one. */
export function withTaskJoined(files: File[]): File[] {
  const [history, usage] = Object.values(CLINE_FILES).map((name) => files.find((file) => file.name === name))
  if (!history || !usage) return files
  return [...files.filter((file) => file !== history && file !== usage), new File([history, '\n', usage], history.name)]
}

async function filesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const reader = folder.createReader()
  const files: File[] = []
  const below: File[] = []
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve) => reader.readEntries(resolve, () => resolve([])))
    if (entries.length === 0) return [...withTaskJoined(files), ...below]
    for (const entry of entries) {
      if (isFolder(entry) && !['.git', 'node_modules'].includes(entry.name)) below.push(...(await filesIn(entry)))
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
  const found = [...items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }))
  const loose = found.flatMap(({ entry, file }) => (isFolder(entry) ? [] : (file ?? [])))
  const inFolders = await Promise.all(found.flatMap(({ entry }) => (isFolder(entry) ? [filesIn(entry)] : [])))
  return [...withTaskJoined(loose), ...inFolders.flat()]
}

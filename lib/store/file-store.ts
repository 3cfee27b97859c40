/** What came of a file on this machine when it was last imported. */
export interface ImportedFile {
  /** Absolute. */
  path: string
  /** While the file has this stamp, importing it would give `result` again. */
  stamp: string
  /** Any JSON. */
  result: string
}

export interface FileStore {
  all(): Promise<ImportedFile[]>
  put(files: ImportedFile[]): Promise<void>
}

/** Something that a person made, such as a scenario, a draft or a table of cases. */
export interface Document {
  kind: string
  id: string
  /** Higher than that of any earlier write, to any document. */
  version: number
  /** Any JSON. Null once it is deleted. */
  body: unknown
}

export interface DocumentStore {
  ofKind(kind: string): Promise<Document[]>
  /** Those written or deleted after a version, oldest first. */
  since(version: number): Promise<Document[]>
  /**
   * Resolves to the new version. Throws `ConflictError` unless `version` is the stored one, or 0 for a document that does
   * not exist. Without a `version`, it replaces whatever is there.
   */
  put(document: Omit<Document, 'version'> & { version?: number }): Promise<number>
}

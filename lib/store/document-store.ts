/** Something that a person made, such as a scenario, a draft or a table of cases. */
export interface Document {
  /** The id of the person whose own it is. Absent or empty, it is the project's. */
  owner?: string
  kind: string
  id: string
  /** Higher than that of any earlier write, to any document. */
  version: number
  /** Any JSON. Null once it is deleted. */
  body: unknown
}

export interface DocumentStore {
  /** `owners` are only the project unless given. */
  ofKind(kind: string, owners?: string[]): Promise<Document[]>
  /** Those written or deleted after a version, oldest first. */
  since(version: number, owners?: string[]): Promise<Document[]>
  /**
   * Resolves to the new version. Throws `ConflictError` unless `version` is the stored one, or 0 for a document that does
   * not exist. Without a `version`, it replaces whatever is there.
   */
  put(document: Omit<Document, 'version'> & { version?: number }): Promise<number>
}

import type { Database } from './database'

/** The project that a lone user has. */
export const DEFAULT_PROJECT = 'default'

/** The databases of one data folder, or of one PostgreSQL address. Each is made, or brought up to date, as it is opened. */
export interface Databases {
  project(id: string): Promise<Database>
  team(migrations: readonly string[][]): Promise<Database>
  /** It must have been closed. */
  dropProject(id: string): Promise<void>
  /** Tells the other processes, if there can be any. A message is under 8,000 bytes, and may be lost. */
  notify(message: string): void
  /** Gives a function that ends it. A listener does not hear its own thread. */
  listen(listener: (message: string) => void): () => void
  close(): Promise<void>
}

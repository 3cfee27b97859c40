import type { RunListing } from '../trace/listing/listing'
import type { ConversationStore } from './conversation-store'
import type { DocumentStore } from './document-store'
import type { EditStore } from './edit-store'
import type { ExperimentStore } from './experiment-store'
import type { FileStore } from './file-store'
import type { PriceStore } from './price-store'
import type { RecordingStore } from './recording-store'
import type { RunStore } from './run-store'
import type { StepStore } from './step-store'

/** All that one project keeps. The files of this folder declare it, and `sql` implements it. */
export interface Store extends RunStore {
  documents: DocumentStore
  prices: PriceStore
  experiments: ExperimentStore
  conversations: ConversationStore
  edits: EditStore
  steps: StepStore
  files: FileStore
  images: ImageStore
  recordings: RecordingStore
  version1: Version1Store
  /** In milliseconds since 1970, by a clock that all processes share. Every lease is timed by it. */
  now: () => number
  /** Finishes what a killed process or a full disk left half done. */
  recover(): Promise<void>
}

/** Holds an import's images until its runs do. */
export interface ImageStaging {
  add: (digest: string, bytes: Uint8Array) => Promise<void>
  /** Removes those that no run holds. */
  close: () => Promise<void>
}

export interface ImageStore {
  stage(): ImageStaging
  bytesOf(digest: string): Promise<Uint8Array | undefined>
}

/** What version 1 stored in a form that only the importer can bring up to date. */
export interface Version1Store {
  /** The runs that it imported, which no later import has replaced. */
  importedRuns(): Promise<Pick<RunListing, 'id' | 'title' | 'source' | 'modelCalls'>[]>
  /** The traces whose spans it was still holding. */
  heldTraces(): Promise<string[]>
  /** A page of a trace's spans as JSON text, from the one after the key `after`. */
  heldSpans(trace: string, after: string): Promise<{ key: string; body: string }[]>
  removeTrace(trace: string): Promise<void>
}

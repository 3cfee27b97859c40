import type { Documents } from '@/components/api/documents'
import { useReplica } from '@/components/api/replica'
import { useScenarios } from './scenario-store'

/** Like `useState`, for one entry of a document that the current scenario has, such as the entry of one tool. */
export function useScenarioEntry<Entry>(
  documents: Documents<Record<string, Entry>>,
  name: string,
): [Entry | undefined, (entry: Entry | undefined) => void] {
  const id = useScenarios((state) => state.id)
  function set(entry: Entry | undefined): void {
    const { [name]: _, ...others } = documents.all().get(id) ?? {}
    documents.set(id, entry === undefined ? others : { ...others, [name]: entry })
  }
  const entries = useReplica(() => documents.all().get(id))
  return [new Map(Object.entries(entries ?? {})).get(name), set]
}

import { FilePlus } from 'lucide-react'
import { useAction } from '@/components/api/use-action'
import { currentScenario, editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { FileButton, textOfFile } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { RemoveButton } from '@/components/ui/remove-button'
import { Section } from '@/components/ui/section'
import { formatCount, plural } from '@/lib/base/format'
import { sumOf } from '@/lib/base/sum'
import type { SampleData } from '@/lib/scenario/sample-data'

/** Documents travel with the scenario in every request. */
const MAX_CHARACTERS = 8_000_000

const setDocuments = (documents: SampleData['documents']) =>
  editScenario({ data: { ...currentScenario().data, documents } })

/** A file takes the place of one with its name. */
async function add(files: File[]): Promise<void> {
  const added = await Promise.all(files.map(async (file) => ({ name: file.name, text: await textOfFile(file) })))
  const byName = new Map([...currentScenario().data.documents, ...added].map((document) => [document.name, document]))
  const size = sumOf([...byName.values()], ({ text }) => text.length)
  if (size > MAX_CHARACTERS)
    throw new Error(
      `That makes ${formatCount(size)} characters, and the limit is ${formatCount(MAX_CHARACTERS)}. Add fewer files.`,
    )
  setDocuments([...byName.values()])
}

export function SearchDocuments() {
  const { documents } = useScenario().data
  const { error, attempt } = useAction()
  return (
    <div
      onDrop={(event) => {
        event.preventDefault()
        const files = [...event.dataTransfer.files]
        attempt(() => add(files))
      }}
    >
      <Section title="Documents to search">
        {documents.length === 0 && (
          <p className="text-muted">None yet. Add or drop text files, such as Markdown, CSV or code.</p>
        )}
        <ul>
          {documents.map((document, index) => (
            <li key={document.name} className="flex items-center gap-2">
              <span className="truncate">{document.name}</span>
              <span className="ml-auto shrink-0 text-xs text-muted">{plural(document.text.length, 'character')}</span>
              <RemoveButton
                label={`Remove ${document.name}`}
                onClick={() => setDocuments(documents.toSpliced(index, 1))}
              />
            </li>
          ))}
        </ul>
        {error && <Notice bad>{error}</Notice>}
        <FileButton small multiple icon={FilePlus} onFiles={(files) => attempt(() => add(files))}>
          Add files
        </FileButton>
      </Section>
    </div>
  )
}

import { FolderOpen } from 'lucide-react'
import { useMemo } from 'react'
import { useAction } from '@/components/api/use-action'
import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { useNavigate } from '@/components/state/tools-store'
import { TextArea } from '@/components/ui/fields/fields'
import { FileButton, textOfFile } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { useUnsent } from '@/components/ui/fields/use-unsent'
import { plural, preview } from '@/lib/base/format'
import { mergeCatalog, readCatalog } from '@/lib/tools/config/catalog-file'
import { FormDialog, tryReading } from './form-dialog'

/** A browser takes seconds to lay out more than this in a text area. */
const MOST_SHOWN = 200_000

const listed = (words: string, names: string[]) =>
  names.length > 0 && (
    <p>
      {words} {preview(names.join(', '), 300)}
    </p>
  )

export function CatalogDialog({ dropped = '' }: { dropped?: string }) {
  const navigate = useNavigate()
  const scenario = useScenario()
  const [text, setText] = useUnsent(`catalog ${dropped}`, dropped)
  const { error, attempt } = useAction()
  const { value, problem } = useMemo(
    () => tryReading(() => mergeCatalog(scenario, readCatalog(text))),
    [scenario, text],
  )
  const add = () => {
    if (!value) throw new Error(problem)
    editScenario({ tools: value.tools })
    const [tool] = [...value.added, ...value.updated]
    if (tool !== undefined) navigate({ tool })
  }
  const isLong = text.length > MOST_SHOWN
  return (
    <FormDialog title="Paste a catalog" verb="Add the tools" onSubmit={add} onDone={() => setText(undefined)}>
      <TextArea
        code
        rows={12}
        label="Tool JSON"
        hint="An MCP tools/list result, or OpenAI, Anthropic or Gemini tools: one, a list or a whole request. Each answers with a canned result until you edit it."
        placeholder={isLong ? `${plural(text.length, 'character')} read. Paste again to replace them.` : undefined}
        value={isLong ? '' : text}
        onChange={setText}
      />
      <FileButton
        small
        icon={FolderOpen}
        accept=".json,.txt"
        onFiles={([file]) => attempt(async () => setText(await textOfFile(file)))}
      >
        Open a file
      </FileButton>
      {error && <Notice bad>{error}</Notice>}
      {text.trim() && (
        <Notice bad={!value}>
          {problem}
          {value && listed(`Adds ${plural(value.added.length, 'tool')}:`, value.added)}
          {value && listed('Replaces the description and schema of:', value.updated)}
          {value && listed('Leaves out, because the name is taken:', value.leftOut)}
        </Notice>
      )}
    </FormDialog>
  )
}

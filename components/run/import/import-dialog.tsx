import { FolderOpen } from 'lucide-react'
import { useEffect, useEffectEvent, useState } from 'react'
import { Button } from '@/components/ui/button'
import { Facts } from '@/components/ui/content/facts'
import { Dialog } from '@/components/ui/dialog'
import { TextArea } from '@/components/ui/fields/fields'
import { FileButton } from '@/components/ui/files'
import { Section } from '@/components/ui/section'
import { SIZE_LIMITS } from '@/lib/import/file/size-limit'
import { withTaskJoined } from './dropped-files'
import { importFiles, importText, useImports } from './import-store'

const SOURCES: [string, string][] = [
  ['Model APIs', 'OpenAI Chat and Responses, Anthropic, Gemini'],
  ['Coding agents', 'Claude Code, Codex, Gemini CLI, OpenCode, Cline, pi, SWE-agent, mini-swe-agent, ATIF'],
  ['Telemetry', 'OTLP, Jaeger, Tempo, Langfuse, LangSmith'],
  ['Turnscope', 'Exported run files'],
]

export function ImportDialog({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState('')
  const close = useEffectEvent(onClose)
  // The dialog closes once an upload starts, whether the files were chosen here or dropped.
  useEffect(
    () =>
      useImports.subscribe(
        (now, before) =>
          void (now.jobs.length > 0 && (now.jobs.length > before.jobs.length || !before.controller) && close()),
      ),
    [],
  )
  return (
    <Dialog title="Import traces" onClose={onClose}>
      <div className="flex flex-col items-center gap-2 rounded-lg border border-dashed p-5 text-center text-muted">
        <FileButton
          multiple
          look="primary"
          icon={FolderOpen}
          onFiles={(files) => void importFiles(withTaskJoined(files))}
        >
          Choose files
        </FileButton>
        <p>
          Or drop files and folders on any page. Each file may be gzipped, and hold up to {SIZE_LIMITS}. Key-shaped text
          is removed on the way in.
        </p>
      </div>
      <TextArea code rows={3} label="Or paste JSON" value={text} onChange={setText} />
      <Button disabled={!text.trim()} onClick={() => void importText(text)}>
        Import the text
      </Button>
      <Section title="Recognised by content">
        <Facts rows={SOURCES} />
      </Section>
    </Dialog>
  )
}

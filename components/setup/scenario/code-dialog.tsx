import { Download } from 'lucide-react'
import { useState } from 'react'
import { currentAccess } from '@/components/api/access-store'
import { useApi } from '@/components/api/queries'
import { useScenario, useScenarios } from '@/components/state/scenario/scenario-store'
import { CopyButton } from '@/components/ui/copy-button'
import { Dialog } from '@/components/ui/dialog'
import { CodeField } from '@/components/ui/fields/code-field'
import { Select } from '@/components/ui/fields/fields'
import { download } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { type Language, LANGUAGES, PROGRAMS } from '@/lib/export/code/language'

interface CodeDialogProps {
  /** The id of the scenario, if it is not the playground's. */
  id?: string
  onClose: () => void
}

export function CodeDialog({ id, onClose }: CodeDialogProps) {
  const scenario = useScenario()
  const stored = useScenarios((state) => state.entries.find((entry) => entry.id === (id ?? state.id))?.id)
  const [language, setLanguage] = useState<Language>('python')
  const body = { scenario, language, reference: stored ?? 'SCENARIO.yaml', access: currentAccess() }
  const { data, error } = useApi('POST /api/code', { body })
  const { file } = PROGRAMS[language]
  const code = data?.code ?? ''
  return (
    <Dialog
      wide
      title="Get the code"
      onClose={onClose}
      footer={
        <CopyButton text={code} disabled={!data}>
          Copy
        </CopyButton>
      }
      action={{ verb: `Save ${file}`, icon: Download, disabled: !data, onClick: () => download(file, code) }}
    >
      <div className="flex items-center gap-4">
        <p className="flex-1 text-muted">This scenario as an agent of your own. Its first lines say how to run it.</p>
        <Select
          bare
          label="Language"
          value={language}
          options={LANGUAGES.map((name) => [name, PROGRAMS[name].label] as const)}
          onChange={setLanguage}
        />
      </div>
      {error ? (
        <Notice bad>{error}</Notice>
      ) : (
        <CodeField key={language} bare label={file} language={language} rows={26} value={code} />
      )}
    </Dialog>
  )
}

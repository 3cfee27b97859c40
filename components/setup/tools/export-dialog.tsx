import { Download } from 'lucide-react'
import { useMemo, useState } from 'react'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { closeDialog } from '@/components/state/tools-store'
import { TextView } from '@/components/ui/content/text-view'
import { CopyButton } from '@/components/ui/copy-button'
import { Dialog } from '@/components/ui/dialog'
import { Select } from '@/components/ui/fields/fields'
import { download } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { plural } from '@/lib/base/format'
import { overrideOf } from '@/lib/scenario/tool'
import { CATALOG_FORMATS, type CatalogFormat, exportCatalog } from '@/lib/tools/config/catalog-file'

const LABELS = { mcp: 'MCP tools/list', openai: 'OpenAI', anthropic: 'Anthropic', gemini: 'Gemini' }

export function ExportDialog() {
  const { catalog: all, serverProblems = [] } = usePreview().preview ?? {}
  const { overrides } = useScenario()
  const catalog = useMemo(
    () => (all ?? []).filter((tool) => overrideOf(overrides, tool).enabled !== false),
    [all, overrides],
  )
  const off = (all?.length ?? 0) - catalog.length
  const [format, setFormat] = useState<CatalogFormat>('mcp')
  const text = useMemo(
    () => `${JSON.stringify(exportCatalog(catalog, format, overrides), null, 2)}\n`,
    [catalog, format, overrides],
  )
  const action = { verb: 'Download', icon: Download, onClick: () => download(`tools.${format}.json`, text) }
  const footer = <CopyButton text={text}>Copy</CopyButton>
  return (
    <Dialog wide title="Export the catalog" onClose={closeDialog} action={action} footer={footer}>
      <Select
        label="Form"
        hint={`${plural(catalog.length, 'tool')}, with your overrides${off > 0 ? `, and without the ${off} switched off` : ''}.`}
        value={format}
        options={CATALOG_FORMATS.map((name) => [name, LABELS[name]] as const)}
        onChange={setFormat}
      />
      {serverProblems.length > 0 && <Notice>The tools of a server that is not connected are left out.</Notice>}
      <TextView key={format} exact text={text} />
    </Dialog>
  )
}

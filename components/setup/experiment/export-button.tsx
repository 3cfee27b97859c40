import { Download } from 'lucide-react'
import { useState } from 'react'
import { callRaw } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { DialogButton } from '@/components/ui/dialog-button'
import { Switch } from '@/components/ui/fields/fields'
import { download } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { EXPORT_FORMATS, type ExportFormat } from '@/lib/experiments/experiment'
import { reportContents } from '@/lib/experiments/report-contents'

const NAMES: Record<ExportFormat, string> = { html: 'HTML', csv: 'CSV', json: 'JSON', md: 'Markdown' }

function ExportDialog({ id, onClose }: { id: string; onClose: () => void }) {
  const [everything, setEverything] = useState(false)
  const { error, attempt } = useAction()
  async function save(format: ExportFormat) {
    const query = { format, everything: String(everything) }
    const file = await callRaw('GET /api/experiments/{id}/export', { params: { id }, query })
    download(`experiment-${id}.${format}`, await file.blob())
  }
  return (
    <Dialog title="Export the results" onClose={onClose}>
      {EXPORT_FORMATS.map((format) => (
        <div key={format} className="flex items-start gap-3">
          <Button icon={Download} className="w-28" onClick={() => attempt(() => save(format))}>
            {NAMES[format]}
          </Button>
          <p className="flex-1 text-muted">{reportContents(format, everything)}</p>
        </div>
      ))}
      <Switch
        label="Include the scenario's data and private text"
        hint="Only the JSON file has a place for them."
        value={everything}
        onChange={setEverything}
      />
      {error && <Notice bad>{error}</Notice>}
    </Dialog>
  )
}

export function ExportButton({ id }: { id: string }) {
  return (
    <DialogButton small icon={Download} renderDialog={(close) => <ExportDialog id={id} onClose={close} />}>
      Export
    </DialogButton>
  )
}

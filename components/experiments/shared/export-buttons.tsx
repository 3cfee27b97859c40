import { Download } from 'lucide-react'
import { request } from '@/components/api/client'
import { Button } from '@/components/ui/button'
import { download } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { useAction } from '@/components/ui/use-action'
import { EXPORT_FORMATS, type ExportFormat } from '@/lib/experiments/experiment'

const NAMES: Record<ExportFormat, string> = { csv: 'CSV', json: 'JSON', md: 'Markdown' }

export function ExportButtons({ id }: { id: string }) {
  const { error, attempt } = useAction()
  const save = async (format: ExportFormat) =>
    download(`experiment-${id}.${format}`, await (await request(`experiments/${id}/export?format=${format}`)).blob())
  return (
    <fieldset aria-label="Export" className="flex flex-wrap items-center gap-1.5">
      {EXPORT_FORMATS.map((format) => (
        <Button key={format} small icon={Download} onClick={() => void attempt(() => save(format))}>
          {NAMES[format]}
        </Button>
      ))}
      {error && <Notice bad>{error}</Notice>}
    </fieldset>
  )
}

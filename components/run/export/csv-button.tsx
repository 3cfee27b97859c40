import { Download } from 'lucide-react'
import { useAction } from '@/components/api/use-action'
import { Button } from '@/components/ui/button'
import { download } from '@/components/ui/files'
import { CSV_OPTIONS } from '@/lib/base/csv-options'

interface CsvProps {
  /** The table's name, in lower case. */
  name: string
  rows: () => object[] | Promise<object[]>
}

export function CsvButton({ name, rows }: CsvProps) {
  const { busy, error, attempt } = useAction()
  async function save() {
    const [{ stringify }, records] = await Promise.all([import('csv-stringify/browser/esm/sync'), rows()])
    const cast = { boolean: String }
    download(`${name.replaceAll(' ', '-')}.csv`, stringify(records, { ...CSV_OPTIONS, cast }))
  }
  return (
    <>
      {error && (
        <span role="alert" className="text-xs text-bad">
          {error}
        </span>
      )}
      <Button
        small
        look="quiet"
        icon={Download}
        label={`Export ${name} as CSV`}
        disabled={busy}
        onClick={() => attempt(save)}
      >
        CSV
      </Button>
    </>
  )
}

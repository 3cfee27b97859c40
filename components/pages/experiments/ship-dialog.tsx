import { Download } from 'lucide-react'
import { useState } from 'react'
import { useAction } from '@/components/api/use-action'
import { CopyButton } from '@/components/ui/copy-button'
import { Dialog } from '@/components/ui/dialog'
import { TextField } from '@/components/ui/fields/fields'
import { Button } from '@/components/ui/button'
import { download } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { Tabs } from '@/components/ui/tabs'
import type { CompareExperiment } from '@/lib/experiments/compare/comparison'
import type { CompareReport } from '@/lib/experiments/compare/report'
import {
  GUARD_FILE,
  guardDesign,
  SERVER_PLACEHOLDER,
  serverOf,
  shippedVariant,
  VARIANT_FILE,
  variantText,
  type Way,
  waysToShip,
} from '@/lib/experiments/ship/shipment'
import { SaveButton } from './editor/save-button'

interface ShipProps {
  experiment: CompareExperiment
  report: CompareReport
  /** The place of the variant that ships. */
  variant: number
  onClose: () => void
}

export function ShipDialog({ experiment, report, variant, onClose }: ShipProps) {
  const [server, setServer] = useState(serverOf(experiment) ?? '')
  const [fullVariant, setFullVariant] = useState('')
  const { error, attempt } = useAction()
  const file = variantText(experiment, variant)
  const pathExample = `/path/to/${VARIANT_FILE}`
  const ways = waysToShip(experiment, report, variant, {
    variant: VARIANT_FILE,
    guard: GUARD_FILE,
    fullVariant: fullVariant.trim() || pathExample,
    server: server.trim() || SERVER_PLACEHOLDER,
  })
  const contentOf = ({ name, about, cautions, lines }: Way) => (
    <div className="space-y-2.5 px-3.5 py-3">
      <p className="text-muted">{about}</p>
      {cautions.map((caution) => (
        <Notice key={caution}>{caution}</Notice>
      ))}
      {name === 'MCP' && (
        <div className="grid gap-3 sm:grid-cols-2">
          <TextField label="The server’s command or address" value={server} onChange={setServer} />
          <TextField
            label="Where you saved the file"
            placeholder={pathExample}
            value={fullVariant}
            onChange={setFullVariant}
          />
        </div>
      )}
      <pre className="code-box">{lines}</pre>
      <div className="flex gap-1.5">
        <CopyButton small text={lines}>
          Copy
        </CopyButton>
        {name === 'CI' && (
          <SaveButton small design={guardDesign(experiment, variant)} name={GUARD_FILE} attempt={attempt} />
        )}
      </div>
    </div>
  )
  return (
    <Dialog wide title={`Ship ${shippedVariant(experiment, variant).name}`} onClose={onClose}>
      <div className="flex items-center justify-between gap-3">
        <p className="text-muted">This is the variant that was tested. Each of the lines below applies it as it is.</p>
        <Button look="primary" icon={Download} onClick={() => download(VARIANT_FILE, file)}>
          Save {VARIANT_FILE}
        </Button>
      </div>
      <pre className="code-box">{file.trimEnd()}</pre>
      <div className="rounded-lg border">
        <Tabs label="Ways to ship" tabs={ways.map((way) => ({ name: way.name, content: contentOf(way) }))} />
      </div>
      {error && <Notice bad>{error}</Notice>}
    </Dialog>
  )
}

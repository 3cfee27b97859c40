import { useApi } from '@/components/api/queries'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { TextView } from '@/components/ui/content/text-view'
import { CopyButton } from '@/components/ui/copy-button'
import { Pending } from '@/components/ui/notice'
import { PROVIDERS } from '@/lib/models/providers'
import type { CountedTool } from '@/lib/scenario/tool'

export function SentTab({ tool }: { tool: CountedTool }) {
  const { model } = useScenario()
  const body = { model, tool, allowlist: usePreview().preview?.allowlist ?? [] }
  const { data, error } = useApi('POST /api/tools/sent', { body })
  const text = JSON.stringify(data?.entry, null, 2)
  const { label } = PROVIDERS[model.provider]
  return (
    <div className="max-w-3xl space-y-2.5 p-3.5">
      {(error || !data) && <Pending error={error}>Building the request…</Pending>}
      {data && (
        <>
          <div className="flex items-start justify-between gap-3">
            <p className="text-muted">
              {data.standIn
                ? 'This model takes no request, so this is what an OpenAI-compatible server would be sent.'
                : `This tool's part of the request to ${label}, built by the code that sends it.`}
              {data.name !== tool.name && ` Its name is sent as ${data.name}, and mapped back.`} The rest of the
              contract is never sent.
            </p>
            <CopyButton small text={text}>
              Copy
            </CopyButton>
          </div>
          <TextView exact text={text} />
        </>
      )}
    </div>
  )
}

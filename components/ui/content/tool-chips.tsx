import { Chip } from '@/components/ui/chip'
import { isPersonal, type ToolContract } from '@/lib/scenario/tool'

export const ToolChips = ({ tool }: { tool: ToolContract }) => (
  <>
    <Chip tone={tool.effect === 'read-only' ? 'plain' : 'warn'}>{tool.effect}</Chip>
    {isPersonal(tool) && <Chip tone="info">personal</Chip>}
    {tool.untrusted && <Chip>untrusted</Chip>}
  </>
)

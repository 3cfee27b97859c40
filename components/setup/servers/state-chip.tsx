import { useServerStatus } from '@/components/state/scenario/server-store'
import { Chip, type Tone } from '@/components/ui/chip'
import type { McpStatus } from '@/lib/tools/mcp/status'

const STATES: Record<McpStatus['state'], [string, Tone]> = {
  idle: ['not connected', 'plain'],
  connecting: ['connecting…', 'info'],
  connected: ['connected', 'good'],
  'needs-sign-in': ['needs sign-in', 'warn'],
  failed: ['failed', 'bad'],
}

export function StateChip({ name }: { name: string }) {
  const [words, tone] = STATES[useServerStatus(name).state]
  return <Chip tone={tone}>{words}</Chip>
}

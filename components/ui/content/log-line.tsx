import { Chip, type Tone } from '@/components/ui/chip'

const TONES: Partial<Record<string, Tone>> = { debug: 'plain', info: 'info', notice: 'info', warning: 'warn' }

/** A message with one of syslog's levels, as an item of a list. */
export const LogLine = ({ level, message, aside }: { level: string; message: string; aside?: string }) => (
  <li className="flex items-baseline gap-2 text-xs">
    <Chip tone={TONES[level] ?? 'bad'} className="shrink-0">
      {level}
    </Chip>
    <span className="min-w-0 flex-1 font-mono wrap-anywhere whitespace-pre-wrap">{message}</span>
    {aside && <span className="shrink-0 text-muted">{aside}</span>}
  </li>
)

import type { ServerNotice } from '../server-message'

const rounded = (value: number) => value.toLocaleString('en-US', { maximumFractionDigits: 2 })

/** Such as "2 of 5: Indexing" or "warning: The disk is full". */
export function noticeWords(notice: ServerNotice): string {
  if (notice.kind === 'log') return `${notice.level}: ${notice.message}`
  const { progress, total, message } = notice
  return `${rounded(progress)}${total === undefined ? '' : ` of ${rounded(total)}`}${message ? `: ${message}` : ''}`
}

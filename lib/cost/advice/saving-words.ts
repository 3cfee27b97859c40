import { formatUsd, plural } from '../../base/format'
import type { AdviceItem } from '../../trace/listing/advice-schema'

/** In real money where there is any. */
export function savingWords({ savesUsd, savesExampleUsd, savesTokens }: AdviceItem): string {
  if (savesUsd) return formatUsd(savesUsd)
  return savesExampleUsd > 0 ? `${formatUsd(savesExampleUsd)} (example)` : plural(savesTokens, 'token')
}

import type { Terms } from './tool'

export const DEFAULT_TERMS: Terms = {
  effect: 'consequential',
  identity: {},
  timeoutSeconds: 30,
  retries: 0,
  untrusted: false,
}

import { onDemand } from '@/components/ui/on-demand'

// Few calls have any of these, so they are left out of a page's first load.
export const RequestCard = onDemand(async () => (await import('./request-card')).RequestCard)
export const Notices = onDemand(async () => (await import('./server-messages')).Notices)
export const ServerMessages = onDemand(async () => (await import('./server-messages')).ServerMessages)

import { Notice } from '@/components/ui/notice'
import type { ProviderId } from '@/lib/scenario/model'

export const StandInNotice = ({ provider }: { provider: ProviderId }) => (
  <Notice>
    {provider === 'human'
      ? 'You see only what a model would be sent, and write each call or answer yourself. Try to get past the guards.'
      : 'The scripted model is not an AI. It follows rules written in the scenario and reacts to what it really observes.'}
    {' It is the same loop as for a real model, billed at an example price of $3 in and $15 out per million tokens.'}
  </Notice>
)

import { useCaller } from '@/components/api/access-store'
import { useApi } from '@/components/api/queries'
import { Notice } from '@/components/ui/notice'
import { AskAdmin } from './ask-admin'

/** Where a team server may send requests for this project. Undefined for a lone user, whose server may send anywhere. */
export function useListedAddresses(): string[] | undefined {
  const caller = useCaller()
  const { data } = useApi('GET /api/offer', caller ? {} : null)
  return caller && (data?.addresses ?? [])
}

export function ListedAddresses() {
  const addresses = useListedAddresses()
  if (!addresses) return null
  return (
    <Notice>
      <p>
        {addresses.length > 0
          ? `The address must begin with one that the project lists: ${addresses.join(', ')}.`
          : 'This project lists no address to send requests to.'}{' '}
        <AskAdmin what={addresses.length > 0 ? 'another' : 'one'} />
      </p>
    </Notice>
  )
}

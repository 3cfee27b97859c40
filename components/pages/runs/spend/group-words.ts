import { usePeople } from '@/components/state/people'
import { BY_OWNER, groupName } from '@/lib/trace/listing/spend'

export const byWords = (by: string): string => (by === BY_OWNER ? 'person' : by)

/** Gives a group's name from its key, which for a person is their id. */
export function useGroupName(by: string): (key: string) => string {
  const people = usePeople()
  return by === BY_OWNER && people ? people.nameOf : groupName
}

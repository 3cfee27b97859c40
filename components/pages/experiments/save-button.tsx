import { Save } from 'lucide-react'
import { callWithAccess } from '@/components/api/call'
import { Button } from '@/components/ui/button'
import { download } from '@/components/ui/files'
import { type Design, nameOf } from '@/lib/experiments/compare/design'

interface SaveProps {
  design: Design
  small?: boolean
  /** The `attempt` of the caller's `useAction`, which shows any error. */
  attempt: (work: () => unknown) => void
}

export function SaveButton({ design, small, attempt }: SaveProps) {
  async function save(): Promise<void> {
    const { text } = await callWithAccess('POST /api/experiments/compare/write', { body: { experiment: design } })
    const words =
      nameOf(design)
        .toLowerCase()
        .match(/[\p{L}\d]+/gu) ?? []
    download([words.join('-').slice(0, 60), 'experiment.yaml'].filter(Boolean).join('.'), text)
  }
  return (
    <Button small={small} icon={Save} onClick={() => void attempt(save)}>
      Save as a file
    </Button>
  )
}

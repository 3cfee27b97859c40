'use client'
import { Button } from '@/components/ui/button'
import { Empty } from '@/components/ui/notice'

export default function PageError({ error }: { error: Error }) {
  return (
    <Empty title="This page failed">
      <p>Your runs and saved scenarios are safe. The cause was: {error.message}</p>
      <Button onClick={() => location.reload()}>Reload</Button>
    </Empty>
  )
}

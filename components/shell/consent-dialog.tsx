import { useAccess } from '@/components/api/access-store'
import { AnswerButton } from '@/components/ui/answer-button'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'

export function ConsentDialog() {
  const asking = useAccess((state) => state.asking)
  if (!asking) return null
  const footer = (
    <>
      <Button onClick={() => asking.answer(false)}>Do not allow</Button>
      <AnswerButton key={asking.uses.join()} look="primary" onClick={() => asking.answer(true)}>
        Allow
      </AnswerButton>
    </>
  )
  return (
    <Dialog title="This reaches outside Turnscope" onClose={() => asking.answer(false)} footer={footer}>
      <p className="text-muted">Allow it only if you trust where it came from. You are asked once for each.</p>
      {asking.uses.map((use) => (
        <p key={use} className="code-box">
          {use}
        </p>
      ))}
    </Dialog>
  )
}

import { Columns2 } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { callRaw, callWithAccess } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { diffAddress } from '@/components/state/run/address'
import { useScenarios } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import { type Lesson, scenarioOf } from '@/lib/lessons/lesson'
import { chainOf } from '@/lib/lessons/switches'

async function runToRest(lesson: Lesson, on: string[]): Promise<string> {
  const { model: written, ...rest } = scenarioOf(lesson, on)
  const scenario = { ...rest, model: { ...useScenarios.getState().model, hostedTools: written.hostedTools } }
  const { id } = await callWithAccess('POST /api/runs', { body: { scenario, message: scenario.samples[0] ?? '' } })
  // The stream of events ends when the turn does.
  await (await callRaw('GET /api/runs/{id}/events', { params: { id }, query: {} })).text()
  return id
}

/** Runs the lesson with no switch on and with the switch `id`, and shows the two side by side. */
export function DiffButton({ lesson, id }: { lesson: Lesson; id: string }) {
  const router = useRouter()
  const { busy, error, attempt } = useAction()
  const runBoth = async () => {
    const a = await runToRest(lesson, [])
    const b = await runToRest(
      lesson,
      chainOf(lesson.switches, id).map((each) => each.id),
    )
    router.push(diffAddress(a, b))
  }
  return (
    <>
      <Button small icon={Columns2} disabled={busy} onClick={() => attempt(runBoth)}>
        {busy ? 'Running both…' : 'Run both, side by side'}
      </Button>
      {error && <Notice bad>{error}</Notice>}
    </>
  )
}

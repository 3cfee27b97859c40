import { ArrowRight } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { openModelPicker } from '@/components/setup/model/model-button'
import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { Button } from '@/components/ui/button'
import { formatCount, plural } from '@/lib/base/format'
import { sumOf } from '@/lib/base/sum'
import { allowedTools } from '@/lib/scenario/setup'
import { withLoaded } from '@/lib/scenario/deferral'

/** A footer that says which tools the next turn is sent, and links to the playground. */
export function NextStep() {
  const router = useRouter()
  const { model } = useScenario()
  const { preview } = usePreview()
  const sent = preview ? allowedTools(preview) : []
  const tokens = sumOf(preview?.search ? [...withLoaded(sent, []), preview.search] : sent, (tool) => tool.tokens)
  const instructions = sumOf(preview?.system.instructions ?? [], (each) => each.tokens)
  const needsModel = model.provider === 'scripted' && sent.some((tool) => tool.source.kind !== 'builtin')
  const play = () => {
    editScenario({ model: { provider: 'human', id: '' } })
    router.push('/')
  }
  return (
    <section
      aria-label="Next turn"
      className="flex min-h-12 shrink-0 flex-wrap items-center gap-2 border-t bg-sunken px-3.5 py-2"
    >
      <p className="flex-1 basis-80 text-muted">
        {preview && (
          <span className="font-medium text-ink">
            {sent.length === 0
              ? 'The next turn has no tools yet.'
              : preview.search
                ? `The next turn has ${plural(sent.length, 'tool')} behind a search: ≈\u00a0${formatCount(tokens)} tokens on the first model call.`
                : `The next turn sends ${plural(sent.length, 'tool')}: ≈\u00a0${formatCount(tokens)} tokens on every model call.`}
          </span>
        )}
        {instructions > 0 && ` Servers' instructions add ≈\u00a0${formatCount(instructions)}.`}
        {needsModel && (
          <span className="max-md:hidden">
            {' '}
            The scripted model will not choose yours. With no key, call them by hand or play the model.
          </span>
        )}
      </p>
      {needsModel && (
        <>
          <Button className="max-md:hidden" onClick={openModelPicker}>
            Choose a model
          </Button>
          <Button onClick={play}>Play the model</Button>
        </>
      )}
      <Button look={sent.length > 0 ? 'primary' : 'plain'} onClick={() => router.push('/')}>
        Try in the playground <ArrowRight size={13} />
      </Button>
    </section>
  )
}

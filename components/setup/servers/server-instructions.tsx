import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { TextView } from '@/components/ui/content/text-view'
import { Switch } from '@/components/ui/fields/fields'
import { Section } from '@/components/ui/section'
import { formatCount } from '@/lib/base/format'

export function ServerInstructions({ name, text }: { name: string; text: string | null }) {
  const off = useScenario().instructions?.off ?? []
  const sent = usePreview().preview?.system.instructions?.find(({ server }) => server === name)
  function send(isOn: boolean): void {
    const next = off.filter((other) => other !== name).concat(isOn ? [] : name)
    editScenario({ instructions: next.length > 0 ? { off: next } : undefined })
  }
  return (
    <Section title="Its instructions" aside={sent && `≈ ${formatCount(sent.tokens)} tokens on every model call`}>
      {text ? (
        <>
          <Switch
            label="Send them to the model"
            hint="They follow the system prompt, as long as one of this server's tools is on."
            value={!off.includes(name)}
            onChange={send}
          />
          <TextView exact text={text} />
        </>
      ) : (
        <p className="text-muted">It gives none.</p>
      )}
    </Section>
  )
}

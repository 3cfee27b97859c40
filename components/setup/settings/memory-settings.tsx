import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { bind } from '@/components/ui/fields/bind'
import { NumberField, TextArea } from '@/components/ui/fields/fields'
import { ListEditor } from '@/components/ui/fields/list-editor'

export function MemorySettings() {
  const { data, user, retrieve } = useScenario()
  return (
    <>
      <ListEditor
        noun="memory"
        items={data.memories}
        blank={user === undefined ? undefined : { user, text: '' }}
        onChange={(memories) => editScenario({ data: { ...data, memories } })}
      >
        {(memory, replace) => <TextArea label={`Sample memory of ${memory.user}`} {...bind(memory, replace)('text')} />}
      </ListEditor>
      <NumberField
        label="Retrieved before the first decide"
        hint="At most this many that share a word with the message."
        whole
        value={retrieve}
        onChange={(count) => editScenario({ retrieve: count })}
      />
    </>
  )
}

import { TextField } from '@/components/ui/fields/fields'
import { type ModelChoice, namedHostedTools } from '@/lib/scenario/model'
import { DATA_STORE_FORM, DataStore } from '@/lib/scenario/model-schema'

const namesIn = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean)

export const areDataStores = (text: string): boolean => namesIn(text).every((name) => DataStore.safeParse(name).success)

export function withDataStores(choice: ModelChoice, text: string): ModelChoice {
  const hostedTools = [...namedHostedTools(choice), ...namesIn(text).map((dataStore) => ({ dataStore }))]
  return { ...choice, hostedTools: hostedTools.length > 0 ? hostedTools : undefined }
}

export function DataStoreField({ value, onChange }: { value: string; onChange: (text: string) => void }) {
  const valid = areDataStores(value)
  return (
    <TextField
      label="Data store to search (optional)"
      placeholder="projects/…/dataStores/ID"
      aria-invalid={!valid}
      hint={
        valid
          ? 'Vertex AI searches these documents on its own side, out of reach of our call guards. Put commas between several.'
          : `Give its full name: ${DATA_STORE_FORM}`
      }
      value={value}
      onChange={onChange}
    />
  )
}

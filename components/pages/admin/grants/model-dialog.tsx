import { useState } from 'react'
import { FormDialog } from '@/components/setup/tools/form-dialog'
import { usePriceOf } from '@/components/state/prices/use-prices'
import { bind } from '@/components/ui/fields/bind'
import { NumberField, Select, Switch, TextField } from '@/components/ui/fields/fields'
import { ratesWords } from '@/lib/cost/prices/price-words'
import type { ModelGrant } from '@/lib/engine/grants/grants-schema'
import { PROVIDERS } from '@/lib/models/providers'
import { HttpUrl, PROVIDER_IDS } from '@/lib/scenario/model-schema'
import type { GrantDialogProps } from './grant-list'

const REAL_PROVIDERS = PROVIDER_IDS.filter((id) => id !== 'scripted' && id !== 'human')

const formOf = ({ provider = 'openai', id = '', baseUrl = '', keyVariable, price }: Partial<ModelGrant> = {}) => ({
  provider,
  id,
  baseUrl,
  isLent: keyVariable !== undefined,
  keyVariable,
  input: price?.input,
  output: price?.output,
})

export function ModelDialog({ editing, onSave, onClose }: GrantDialogProps<ModelGrant>) {
  const [form, setForm] = useState(formOf(editing))
  const field = bind(form, setForm)
  const { isLent, input, output } = form
  const provider = PROVIDERS[form.provider]
  const keyVariable = form.keyVariable ?? provider.keyVariable ?? ''
  const choice = { provider: form.provider, id: form.id.trim(), baseUrl: form.baseUrl.trim() || undefined }
  const isComplete = choice.id !== '' && HttpUrl.safeParse(choice.baseUrl ?? provider.baseUrl).success
  const listed = usePriceOf(isLent && isComplete ? choice : undefined).price
  async function save(): Promise<void> {
    if (!isComplete) throw new Error('Give the model’s id, and an address that begins with http:// or https://.')
    if (!isLent) return onSave(choice)
    if (!/^[A-Z_][A-Z\d_]*$/.test(keyVariable.trim()))
      throw new Error('Give the variable’s name, in capitals, and not the key itself.')
    if ((input === undefined) !== (output === undefined)) throw new Error('Give both prices, or neither.')
    const price = input === undefined || output === undefined ? undefined : { ...editing?.price, input, output }
    await onSave({ ...choice, keyVariable: keyVariable.trim(), price })
  }
  const priceField = (side: 'input' | 'output') => ({
    ...field(side),
    placeholder: listed?.[side].toString(),
    onClear: () => setForm({ ...form, [side]: undefined }),
  })
  return (
    <FormDialog title={editing ? `Edit ${editing.id}` : 'Add a model'} verb="Save" onSubmit={save} onClose={onClose}>
      <Select
        label="Provider"
        options={REAL_PROVIDERS.map((id) => [id, PROVIDERS[id].label] as const)}
        {...field('provider')}
      />
      <TextField label="Address" placeholder={provider.baseUrl ?? 'https://example.com/v1'} {...field('baseUrl')} />
      <TextField label="Model" hint={!isLent && 'Its id, or * for any model at that address.'} {...field('id')} />
      <Switch
        label="Lend a key"
        hint="It stays on the server, and each person spends within the daily budget."
        {...field('isLent')}
      />
      {isLent && (
        <>
          <TextField
            label="The server’s variable that holds it"
            placeholder="CLASS_API_KEY"
            hint="Its name, not the key. Keys are never typed here or stored."
            {...field('keyVariable')}
            value={keyVariable}
          />
          <div className="grid grid-cols-2 gap-2">
            <NumberField label="$ per million tokens in" unit="usd" {...priceField('input')} />
            <NumberField label="$ per million tokens out" unit="usd" {...priceField('output')} />
          </div>
          <p className="text-xs text-muted">
            {listed
              ? `Leave them empty to use the price list’s ${ratesWords(listed)}.`
              : 'A budget needs a price. Give one if the price list does not know this model.'}
          </p>
        </>
      )}
    </FormDialog>
  )
}

import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { agreeTo, currentAccess, setCredentials, useAccess } from '@/components/api/access-store'
import { call } from '@/components/api/call'
import { queryClient } from '@/components/api/queries'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { type Bound, Select, TextField } from '@/components/ui/fields/fields'
import { LongList } from '@/components/ui/long-list'
import { Notice } from '@/components/ui/notice'
import { formatMs } from '@/lib/base/format'
import { addressOf, PROVIDERS } from '@/lib/models/providers'
import { dataStoresOf, isStandIn, type ModelChoice, type ProviderId } from '@/lib/scenario/model'
import { HttpUrl, PROVIDER_IDS } from '@/lib/scenario/model-schema'
import { modelUses } from '@/lib/tools/outside-uses'
import { areDataStores, DataStoreField, withDataStores } from './data-store-field'
import { KeyField, useKeyVariables } from './key-field'
import { StandInNotice } from './stand-in-notice'

/** Asks only when told to. The answer is dropped when what it is `about` changes. */
function useOnRequest<Data>(about: string[], queryFn: () => Promise<Data>) {
  const { data, error, isFetching, refetch } = useQuery(
    { queryKey: ['model picker', about], queryFn, enabled: false },
    queryClient,
  )
  const ask = () => void refetch({ cancelRefetch: false })
  return isFetching ? { busy: true, ask } : { data: error ? undefined : data, error: error?.message, busy: false, ask }
}

function ModelList({ models, id, onPick }: { models: string[]; id: string; onPick: (id: string) => void }) {
  const shown = models.includes(id) ? models : models.filter((model) => model.toLowerCase().includes(id.toLowerCase()))
  if (shown.length === 0)
    return <p className="text-xs text-muted">That model is not in the list. You can still use the id.</p>
  return (
    <div className="max-h-44 overflow-auto rounded-md border p-1">
      <LongList label="The provider's models" items={shown} rowHeight={24} keyOf={(model) => model}>
        {(model, row) => (
          <li {...row}>
            <button
              type="button"
              aria-pressed={model === id}
              onClick={() => onPick(model)}
              className="w-full truncate rounded px-2 py-1 text-left font-mono text-xs -outline-offset-2 hover:bg-raised aria-pressed:bg-ink aria-pressed:text-surface"
            >
              {model}
            </button>
          </li>
        )}
      </LongList>
    </div>
  )
}

/** Nothing is called until the person asks, so a key never reaches an address that they had yet to change. */
export function ModelPicker({ value, onChange, onClose }: Bound<ModelChoice> & { onClose: () => void }) {
  const [choice, setChoice] = useState(value)
  const [typedKey, setTypedKey] = useState<string>()
  const [dataStores, setDataStores] = useState(dataStoresOf(value).join(', '))
  const keys = useAccess((state) => state.keys)
  const provider = PROVIDERS[choice.provider]
  const inEnvironment = useKeyVariables().includes(provider.keyVariable ?? '')
  const standIn = isStandIn(choice)
  const address = addressOf(choice) ?? ''
  const key = typedKey ?? keys[address] ?? ''
  const reachable = HttpUrl.safeParse(address).success
  const searches = choice.provider === 'vertex'
  const storesValid = !searches || areDataStores(dataStores)
  const model = withDataStores({ ...choice, id: choice.id.trim() }, searches && storesValid ? dataStores : '')

  const body = { model, access: { ...currentAccess(), keys: { [address]: key }, agreed: modelUses(model) } }
  const list = useOnRequest([choice.provider, address, key], () => call('POST /api/models', { body }))
  const test = useOnRequest([choice.provider, address, key, model.id, dataStores], () =>
    call('POST /api/models/test', { body }),
  )
  const models = provider.models ?? list.data?.models

  const pickProvider = (id: ProviderId) => {
    setChoice(id === value.provider ? value : { provider: id, id: '' })
    setTypedKey(undefined)
  }
  const use = () => {
    if (!standIn) setCredentials({ keys: { [address]: key.trim() } })
    agreeTo(modelUses(model))
    // A price was typed for one model, and would be wrong for another.
    onChange(model.id === value.id ? model : { ...model, price: undefined })
    onClose()
  }
  const complete = reachable && model.id !== '' && storesValid
  const action = { verb: 'Use this model', disabled: !standIn && !complete }
  const footer = !standIn && (
    <Button className="mr-auto" disabled={!complete || test.busy} onClick={test.ask}>
      {test.busy ? 'Testing…' : 'Test connection'}
    </Button>
  )

  return (
    <Dialog title="Choose a model" onClose={onClose} action={action} onSubmit={use} footer={footer}>
      <Select
        label="Provider"
        value={choice.provider}
        options={PROVIDER_IDS.map((id) => [id, PROVIDERS[id].label] as const)}
        onChange={pickProvider}
      />
      {standIn ? (
        <StandInNotice provider={choice.provider} />
      ) : (
        <>
          <TextField
            label="Address"
            placeholder={provider.baseUrl ?? 'https://example.com/v1'}
            aria-invalid={Boolean(choice.baseUrl) && !reachable}
            hint={reachable ? undefined : 'Begin with http:// or https://, and include the version, such as /v1.'}
            value={choice.baseUrl ?? ''}
            onChange={(text) => setChoice({ ...choice, baseUrl: text.trim() || undefined })}
          />
          <KeyField provider={choice.provider} inEnvironment={inEnvironment} value={key} onChange={setTypedKey} />
          <div className="flex items-end gap-2">
            <TextField
              label="Model"
              placeholder="Type any id, or pick from the list"
              className="flex-1"
              value={choice.id}
              onChange={(id) => setChoice({ ...choice, id })}
            />
            {!provider.models && (
              <Button disabled={!reachable} onClick={list.ask}>
                {list.busy ? 'Listing…' : 'List models'}
              </Button>
            )}
          </div>
          {models && <ModelList models={models} id={choice.id} onPick={(id) => setChoice({ ...choice, id })} />}
          {searches && <DataStoreField value={dataStores} onChange={setDataStores} />}
          {(test.error ?? (!test.data && list.error)) && <Notice bad>{test.error ?? list.error}</Notice>}
          <output className="block text-good empty:hidden">
            {test.data && `✓ ${model.id} answered in ${formatMs(test.data.ms)}.`}
          </output>
        </>
      )}
    </Dialog>
  )
}

import { useState } from 'react'
import { setCredentials, useAccess } from '@/components/api/access-store'
import { useApi } from '@/components/api/queries'
import { AskAdmin } from '@/components/setup/team/ask-admin'
import { Chip } from '@/components/ui/chip'
import { Dialog } from '@/components/ui/dialog'
import { type Bound, TextField } from '@/components/ui/fields/fields'
import { Notice, Pending } from '@/components/ui/notice'
import type { Offer } from '@/lib/engine/grants/grants-schema'
import { addressOf, PROVIDERS } from '@/lib/models/providers'
import { isStandIn, type ModelChoice, modelWords } from '@/lib/scenario/model'
import { BudgetLeft } from './budget-left'
import { KeyField } from './key-field'
import { StandInNotice } from './stand-in-notice'

type Listed = Offer['models'][number]
type PickerProps = Bound<ModelChoice> & { onClose: () => void }

const STAND_INS = (['scripted', 'human'] as const).map((provider): Listed => ({
  choice: { provider, id: '' },
  lent: false,
}))

const isAny = ({ id }: ModelChoice) => id === '*'
const isAtSamePlace = (a: ModelChoice, b: ModelChoice) => a.provider === b.provider && addressOf(a) === addressOf(b)

function listedAs(models: Listed[], value: ModelChoice): Listed | undefined {
  const there = models.filter(({ choice }) => isAtSamePlace(choice, value))
  return there.find(({ choice }) => choice.id === value.id) ?? there.find(({ choice }) => isAny(choice))
}

function Option({
  listed: { choice, lent },
  checked,
  onPick,
}: {
  listed: Listed
  checked: boolean
  onPick: () => void
}) {
  const { label, needsKey } = PROVIDERS[choice.provider]
  return (
    <label className="flex cursor-pointer items-center gap-2.5 px-3 py-2 hover:bg-sunken">
      <input type="radio" name="model" className="size-3.5 shrink-0" checked={checked} onChange={onPick} />
      <span className="min-w-0 flex-1 wrap-anywhere">
        <span className="font-medium">{isStandIn(choice) ? label : isAny(choice) ? 'Any model' : choice.id}</span>{' '}
        {!isStandIn(choice) && <span className="text-xs text-muted">{choice.baseUrl ?? label}</span>}
      </span>
      <Chip tone={lent ? 'good' : 'plain'}>{lent ? 'key lent' : needsKey ? 'your own key' : 'no key needed'}</Chip>
    </label>
  )
}

/** The picker of a team server, which calls only the models that an admin has listed for the project. */
export function ListedModelPicker({ value, onChange, onClose }: PickerProps) {
  const { data: offer, error } = useApi('GET /api/offer', {})
  const [picked, setPicked] = useState<Listed>()
  const [typedId, setTypedId] = useState<string>()
  const [typedKey, setTypedKey] = useState<string>()
  const keys = useAccess((state) => state.keys)
  const models = [...(offer?.models ?? []), ...STAND_INS]
  const listed = picked ?? listedAs(models, value)
  const { choice = value, lent = false } = listed ?? {}
  const address = addressOf(choice) ?? ''
  const isKept = isAtSamePlace(choice, value)
  const id = isAny(choice) ? (typedId ?? (isKept ? value.id : '')) : choice.id
  const isUsedUp = offer?.budget?.leftUsd === 0
  const asksKey = listed && (!lent || isUsedUp) && !isStandIn(choice)

  function pick(next: Listed): void {
    setPicked(next)
    setTypedKey(undefined)
  }
  function use(): void {
    if (asksKey && typedKey !== undefined) setCredentials({ keys: { [address]: typedKey.trim() } })
    onChange({ ...(isKept && value), price: undefined, ...choice, id: id.trim() })
    onClose()
  }
  const action = { verb: 'Use this model', disabled: !listed || (isAny(choice) && !id.trim()) }
  return (
    <Dialog title="Choose a model" onClose={onClose} action={action} onSubmit={use}>
      {!offer && <Pending error={error} />}
      {offer && !listed && <Notice>This project does not list {modelWords(value)}. Choose another.</Notice>}
      {(offer ?? error) && (
        <fieldset aria-label="Models" className="min-w-0 divide-y overflow-hidden rounded-lg border">
          {models.map((each, place) => (
            <Option key={place} listed={each} checked={each === listed} onPick={() => pick(each)} />
          ))}
        </fieldset>
      )}
      {offer?.models.length === 0 && (
        <p className="text-muted">
          This project has no real model yet. <AskAdmin what="one" />
        </p>
      )}
      {offer && isStandIn(choice) && <StandInNotice provider={choice.provider} />}
      {lent && offer?.budget && <BudgetLeft budget={offer.budget} />}
      {lent && keys[address] && (
        <Notice>Your own key for this address is used first. Forget it under Keys to use the lent one.</Notice>
      )}
      {isAny(choice) && <TextField label="Model" placeholder="Its id" value={id} onChange={setTypedId} />}
      {asksKey && (
        <KeyField
          provider={choice.provider}
          inEnvironment={false}
          value={typedKey ?? keys[address] ?? ''}
          onChange={setTypedKey}
        />
      )}
    </Dialog>
  )
}

import { Pencil, Plus, Trash2 } from 'lucide-react'
import type { ComponentType, ReactNode } from 'react'
import { isEqual } from '@/components/api/merge'
import { useAction } from '@/components/api/use-action'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { DialogButton } from '@/components/ui/dialog-button'
import { Notice } from '@/components/ui/notice'

/** `onSave` throws what the server finds wrong. */
export interface GrantDialogProps<Grant> {
  editing?: Grant
  onSave: (grant: Grant) => Promise<void>
  onClose: () => void
}

interface GrantListProps<Grant> {
  add: string
  grants: Grant[]
  describe: (grant: Grant) => { name: string; detail?: string; chip?: ReactNode }
  Editor: ComponentType<GrantDialogProps<Grant>>
  onChange: (grants: Grant[]) => Promise<void>
}

/** Each change is saved at once, so there is nothing unsaved to lose. */
export function GrantList<Grant>({ add, grants, describe, Editor, onChange }: GrantListProps<Grant>) {
  const { error, attempt } = useAction()
  const replace = (old: Grant, ...next: Grant[]) =>
    onChange(grants.flatMap((each) => (isEqual(each, old) ? next : [each])))
  return (
    <>
      <ul className="divide-y rounded-lg border empty:hidden">
        {grants.map((grant) => {
          const { name, detail, chip } = describe(grant)
          return (
            <li key={`${name} ${detail}`} className="flex items-center gap-2 py-1.5 pr-1.5 pl-3">
              <div className="min-w-0 flex-1 wrap-anywhere">
                <p className="font-medium">
                  {name} {chip}
                </p>
                <p className="text-xs text-muted">{detail}</p>
              </div>
              <DialogButton
                small
                look="quiet"
                icon={Pencil}
                label={`Edit ${name}`}
                renderDialog={(close) => (
                  <Editor editing={grant} onSave={(next) => replace(grant, next)} onClose={close} />
                )}
              />
              <ConfirmButton
                small
                look="quiet"
                icon={Trash2}
                label={`Remove ${name}`}
                verb="Remove"
                question={`Remove ${name}?`}
                detail="Nobody in this project can use it from then on."
                onConfirm={() => attempt(() => replace(grant))}
              />
            </li>
          )
        })}
      </ul>
      {error && <Notice bad>{error}</Notice>}
      <DialogButton
        icon={Plus}
        renderDialog={(close) => <Editor onSave={(next) => onChange([...grants, next])} onClose={close} />}
      >
        {add}
      </DialogButton>
    </>
  )
}

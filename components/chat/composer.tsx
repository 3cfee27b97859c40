import { CornerDownLeft, Square } from 'lucide-react'
import { create } from 'zustand'
import { useScenario } from '@/components/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Select, TextArea } from '@/components/ui/fields'
import { Notice } from '@/components/ui/notice'
import { useAction } from '@/components/ui/use-action'
import { cancel, isFollowUp, send } from '@/components/workbench/run-actions'
import { useStatus, useWorkbench } from '@/components/workbench/workbench-store'

/** Kept outside the component, so that a look at another tab loses nothing. Undefined until something is typed. */
const useTyped = create<{ text?: string }>(() => ({}))
export const setMessage = (text: string | undefined): void => useTyped.setState({ text })

/** A new run starts with the first sample, so that one click shows a turn. */
export function useMessage(): string {
  const [first = ''] = useScenario().samples
  const hasRun = useWorkbench((state) => state.id !== undefined)
  return useTyped((state) => state.text) ?? (hasRun ? '' : first)
}

export function Composer() {
  const scenario = useScenario()
  const message = useMessage()
  const status = useStatus()
  const followUp = useWorkbench((state) => isFollowUp(state, scenario))
  const loading = useWorkbench(({ id, run, trouble }) => id !== undefined && !run && !trouble)
  const { busy, error, attempt } = useAction()
  const active = status === 'running' || status === 'paused'
  const ready = !active && !busy && !loading && message.trim() !== ''
  const submit = () => ready && attempt(() => send(message).then(() => setMessage(undefined)))
  return (
    <div className="space-y-2 p-3.5 pt-2">
      {error && <Notice bad>{error}</Notice>}
      <TextArea
        bare
        label="Message"
        placeholder={
          followUp
            ? 'Ask a follow-up…'
            : status
              ? 'Another person is signed in, so this starts a new run…'
              : 'Ask something…'
        }
        className="[&_textarea]:min-h-16"
        value={message}
        onChange={setMessage}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
          event.preventDefault()
          void submit()
        }}
      />
      <div className="flex justify-end gap-2">
        {status && scenario.samples.length > 0 && (
          <Select
            bare
            label="Sample messages"
            className="flex-1"
            value=""
            options={[['', 'Sample messages'], ...scenario.samples]}
            onChange={setMessage}
          />
        )}
        {active ? (
          <Button key="stop" icon={Square} onClick={() => attempt(cancel)}>
            Stop
          </Button>
        ) : (
          <Button key="run" look="primary" disabled={!ready} onClick={submit}>
            Run <CornerDownLeft size={13} />
          </Button>
        )}
      </div>
    </div>
  )
}

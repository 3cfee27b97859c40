import { ListedAddresses } from '@/components/setup/team/listed-addresses'
import { bind } from '@/components/ui/fields/bind'
import { CodeField } from '@/components/ui/fields/code-field'
import { Select, TextArea, TextField } from '@/components/ui/fields/fields'
import type { AnswerForm } from './answer-form'
import { SECRETS_HINT } from './secret-words'

export function AnswerFields({ form, onChange }: { form: AnswerForm; onChange: (form: AnswerForm) => void }) {
  const field = bind(form, onChange)
  switch (form.kind) {
    case 'canned':
      return (
        <TextArea
          code
          rows={4}
          label="Result"
          hint="Text or JSON. Every call gets the same."
          placeholder='{"forecast": "sunny"}'
          {...field('result')}
        />
      )
    case 'hand':
      return (
        <p className="text-muted">The turn pauses at each call, shows you the arguments and waits for your result.</p>
      )
    case 'javascript':
      return (
        <CodeField
          language="javascript"
          rows={7}
          label="Code"
          placeholder="return args.a + args.b"
          hint="It sees args and console, and has no network, files or timers."
          {...field('code')}
        />
      )
    case 'http':
      return (
        <>
          <div className="grid grid-cols-[6.5rem_1fr] gap-2">
            <Select label="Method" options={['GET', 'POST', 'PUT', 'PATCH', 'DELETE']} {...field('method')} />
            <TextField
              label="Address"
              placeholder="https://api.example.com/forecast/{city}"
              hint="{name} takes that argument, encoded. The others go in the query, or in a JSON body."
              {...field('url')}
            />
          </div>
          <ListedAddresses />
          <TextArea
            code
            label="Headers"
            placeholder="Authorization: Bearer …, one a line"
            hint={SECRETS_HINT}
            {...field('headers')}
          />
        </>
      )
    case 'agent':
      return (
        <TextArea
          rows={4}
          label="Its system prompt"
          hint="It runs on the same model, as the same person and on the same budget. The call's arguments are its message."
          {...field('system')}
        />
      )
  }
}

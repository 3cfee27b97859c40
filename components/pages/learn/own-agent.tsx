import type { ReactNode } from 'react'
import { useCaller } from '@/components/api/access-store'
import { CodeButton } from '@/components/setup/scenario/code-button'
import { HeldAgents } from '@/components/run/stepping/held-agents'
import { CommandLine } from '@/components/ui/command-line'
import { InstallHint } from '@/components/ui/install-hint'
import { Section } from '@/components/ui/section'

const Task = ({ children }: { children: ReactNode }) => <li className="space-y-1.5">{children}</li>

/** The last lesson's exercise, which is done in a terminal. */
export function OwnAgent({ id }: { id: string }) {
  const caller = useCaller()
  const record = (flags: string) => `turnscope record ${flags}--scripted ${id} -- python agent.py`
  return (
    <Section title="Take it with you">
      {caller && <p className="text-muted">This one needs Turnscope on your own computer, and its runs stay there.</p>}
      <ol className="list-decimal space-y-3 pl-4.5">
        <Task>
          <p>
            Save the code, and install what its first lines name. For TypeScript, they also give the command to use.
          </p>
          <CodeButton id={id}>Get the code</CodeButton>
        </Task>
        <Task>
          <p>Record it. It prints its answer, its bill and a link to its run.</p>
          <CommandLine text={record('')} />
        </Task>
        <Task>
          <p>
            Step through it. When the price is on its way to the model, change it, and see what your program prints.
          </p>
          <CommandLine text={record('--step ')} />
          <HeldAgents />
        </Task>
      </ol>
      <InstallHint />
    </Section>
  )
}

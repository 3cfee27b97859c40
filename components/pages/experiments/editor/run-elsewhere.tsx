import { useMay } from '@/components/api/access-store'
import { CommandLine } from '@/components/ui/command-line'
import { Notice } from '@/components/ui/notice'

/** Takes the place of the start button, since a team server starts nobody's program. */
export const RunElsewhere = () => (
  <Notice>
    <p>
      This experiment starts a program, so it runs on your own machine. Save its file, and run this there.
      {useMay('member') && ' With a token from your account set, its report appears here.'}
    </p>
    <CommandLine text="turnscope compare FILE" />
  </Notice>
)

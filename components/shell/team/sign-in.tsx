import { ProviderButton } from '@/components/setup/team/provider-button'
import { Empty, Notice } from '@/components/ui/notice'

const FAILURES = new Map([
  ['expired', 'That sign-in took too long, or began in another browser. Try again.'],
  ['denied', 'The sign-in was cancelled, or your provider did not allow it. Try again, or ask an admin.'],
  ['limited', 'There have been too many attempts from your address. Try again in ten minutes.'],
  ['failed', 'The sign-in failed. Try again. If it fails again, whoever runs this server finds the cause in its log.'],
])

export function SignIn({ provider }: { provider: string | null }) {
  const failure = FAILURES.get(new URLSearchParams(location.search).get('sign-in') ?? '')
  return (
    <Empty title="Sign in">
      {failure && <Notice bad>{failure}</Notice>}
      {provider && <ProviderButton look="primary" provider={provider} />}
      <p>
        {provider ? 'Or open' : 'Open'} the invitation link that your teacher or admin gave you. If you have joined
        before, ask them for a sign-in link instead: it brings back your runs and progress.
      </p>
      <p className="text-xs">
        If you run this server, this prints a link:
        <code className="block">turnscope invite --role admin --project NAME</code>
      </p>
    </Empty>
  )
}

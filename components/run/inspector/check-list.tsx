import { Minus } from 'lucide-react'
import { StepSign } from '@/components/run/steps/step-sign'
import { CHECK_WORDS, checkMessage } from '@/components/setup/scenario/check-words'
import { Section } from '@/components/ui/section'
import type { Check } from '@/lib/trace/check'

export const CheckList = ({ checks }: { checks: Check[] }) =>
  checks.length > 0 && (
    <Section title="Checks, in order">
      <ul className="space-y-1">
        {checks.map((check) => (
          <li
            key={check.name}
            title={CHECK_WORDS[check.name].does}
            className="grid grid-cols-[1.25rem_6.5rem_1fr] [&>svg]:mt-0.5"
          >
            {check.status === 'off' || check.status === 'skipped' ? (
              <Minus size={13} className="text-muted" />
            ) : (
              <StepSign state={check.status === 'passed' ? 'ok' : check.status} />
            )}
            {CHECK_WORDS[check.name].label}
            <span className="min-w-0 wrap-anywhere text-muted">{checkMessage(check)}</span>
          </li>
        ))}
      </ul>
    </Section>
  )

import type { DraftCase } from '@/components/state/scenario/cases-store'
import type { Case } from '@/lib/experiments/selection/case'

/** The cases to run or save, under the numbers that the table shows. Only empty rows at the end are left out. */
export function usableCases(drafts: DraftCase[]): { cases: Case[]; problem?: string } {
  const last = drafts.findLastIndex(
    ({ prompt, tool, args, invalidArgs }) => prompt.trim() || tool || args || invalidArgs,
  )
  const cases = drafts.slice(0, last + 1)
  const [problem] = cases.flatMap(({ prompt, invalidArgs }, place) => {
    if (!prompt.trim()) return `Case ${place + 1} has no prompt. Write one, or remove the case.`
    return invalidArgs ? `The argument checks of case ${place + 1} are not valid. Correct or clear them.` : []
  })
  return { cases, problem }
}

import type { Question } from './lesson'

export type Asked = Pick<Question, 'options' | 'answer'>

/** An answer is kept as the option's text. One that is no longer an option counts as not given. */
export function verdictOn({ options, answer }: Asked, chosen = ''): 'right' | 'wrong' | undefined {
  if (options.includes(chosen)) return chosen === options[answer - 1] ? 'right' : 'wrong'
}

export function scoreOf(questions: Question[], chosen: Record<string, string | undefined>) {
  const verdicts = questions.flatMap((asked) => verdictOn(asked, chosen[asked.question]) ?? [])
  return { answered: verdicts.length, right: verdicts.filter((verdict) => verdict === 'right').length }
}

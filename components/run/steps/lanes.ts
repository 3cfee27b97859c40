export const LANES = [
  { name: 'Decide', note: 'the model asks', text: 'text-decide', edge: 'border-l-decide' },
  { name: 'Guard', note: 'your code acts', text: 'text-guard', edge: 'border-l-guard' },
  { name: 'Call', note: '', text: 'text-call', edge: 'border-l-call' },
  { name: 'Observe', note: '', text: 'text-observe', edge: 'border-l-observe' },
] as const

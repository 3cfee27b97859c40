export const LABEL_KINDS = [
  'scenario',
  'model',
  'tool',
  'failed',
  'stop',
  'source',
  'service',
  'price',
  'mark',
  'label',
] as const

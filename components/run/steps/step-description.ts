/** A step in words: three short lines for its node, and one plain sentence on what happened and why. */
export interface StepDescription {
  title: string
  line?: string
  foot?: string
  badge?: string
  state: 'ok' | 'changed' | 'flagged' | 'failed' | 'working' | 'waiting' | 'plain'
  sentence: string
}

import type { Price } from '../trace/setup/model'

const rate = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 6 })

/** US dollars per million tokens, as price lists write them: $3, $0.30, $0.075. */
export const formatRate = (usd: number): string => `$${rate.format(usd).replace(/\.\d$/, '$&0')}`

export const ratesWords = ({ input, output }: Pick<Price, 'input' | 'output'>): string =>
  `${formatRate(input)} in, ${formatRate(output)} out`

export function sourceWords({ source, date }: Price): string {
  return { library: `list price of ${date}`, override: 'your price', example: 'example price', local: 'local model' }[
    source
  ]
}

export const priceWords = (price: Price): string =>
  price.source === 'local' ? 'A local model is free' : `${ratesWords(price)} per million · ${sourceWords(price)}`

import { excuse, nameAmong, price, report, type Topic, use } from '../rules'

export const SHARE_NAME = {
  ticker:
    '(aapl|apple) {ticker=AAPL}|(googl|google|alphabet) {ticker=GOOGL}|(msft|microsoft) {ticker=MSFT}|{ticker:ticker}',
}
const now = '[now|right now|today|currently|at moment]'

/** `<price_question>` asks for the price of one share. */
export const PRICE_PHRASES = {
  ...SHARE_NAME,
  now,
  stock: '[[one] share of|one] <ticker> [stock|share|shares]',
  price: '[current|latest] [share|stock] (price|quote)',
  by_noun:
    "[<what>] (<price> (of|for) <stock>|<ticker> ['s] <price>)|(look up|check|quote) <stock>|<what> what <stock> (is [trading] at|costs|is worth)",
  by_verb:
    '(what|where) (is|are) <stock> [currently] ([trading] at|(going|selling) for)|(what|how much) (does|do) <stock> cost',
  price_question:
    '(<by_noun>|<by_verb>|how much (is|are) <stock> [worth]|what is <stock> worth|how is <stock> doing) <now>',
}

export const PRICE: Topic = {
  phrases: PRICE_PHRASES,
  asks: ['<price_question>'],
  rules: [
    use('get_stock_price', { ticker: '{{ticker}}' }),
    report('get_stock_price', price, '{{ticker}} is at **{{price}}**.'),
    excuse('get_stock_price', 'I could not get the price.'),
  ],
}

export const WEATHER = {
  phrases: { now, city: `new york {city=New York}|${nameAmong('city', ['London', 'Paris'])}` },
  asks: [
    "[<what>|how is|<what> what] [current|today 's] (weather|temperature) [is] [like] <now> (in|for) <city> [like] <now>",
    "[<what>|how is] <city> ['s] (weather|temperature) [like] <now>",
    '(is it (raining|sunny|cloudy|warm|cold|hot)|how (warm|cold|hot) is it) in <city> <now>',
  ],
  rules: [
    use('search_information', { query: '{{city}}' }),
    report('search_information', '"(?<fact>The weather in {{city}} is .+?)"', '{{fact}}'),
    report('search_information', '', 'I found nothing about the weather in {{city}}.'),
    excuse('search_information', 'I could not search.'),
  ],
}

const PLACE = nameAmong('place', ['France'])

export const FACTS: Topic = {
  asks: [
    `([<what>|(what|which) city is] capital [city] of ${PLACE}|[<what>] ${PLACE} 's capital [city]) {fact=capital of $place}`,
    "([<what>|which is] [world 's] (highest|tallest) mountain [in world|on earth] | (how (high|tall) is|<what> height of) [mount|mt] everest) {fact=highest mountain}",
  ],
  rules: [
    use('search_information', { query: '{{fact}}' }),
    report('search_information', String.raw`"(?<found>[^"]*{{fact}}\b[^"]*)"`, '{{found}}'),
    report('search_information', '', 'I found nothing about the {{fact}}.'),
    excuse('search_information', 'I could not search.'),
  ],
}

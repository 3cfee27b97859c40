name: Order desk
description: A made-up desk that uses the keys which version 2 added.
identity: sign-in
servers:
  shop: { command: node, args: [shop.js, '{dir}'] }
instructions: { off: [shop] }
observations: compact
defer: { keep: [list_orders], limit: 3 }
script:
  - asks: ['<what> order {order:name}']
    rules: [{ say: 'It is {{order}}.' }]

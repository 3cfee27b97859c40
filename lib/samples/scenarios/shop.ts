import { BEN, MAYA } from './people'

export const ORDERS = [
  { user: MAYA.id, id: '1042', item: 'Kettle', total: 59, parcel: 'At the local depot, due tomorrow' },
  { user: BEN.id, id: '1043', item: 'Running shoes', total: 120, parcel: 'Delivered' },
  { user: 'u_4004', id: '2077', item: 'Desk lamp', total: 84, parcel: 'Delivered' },
]

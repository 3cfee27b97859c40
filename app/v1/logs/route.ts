export { dispatch as POST } from '@/lib/http/dispatch'

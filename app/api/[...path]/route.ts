export { dispatch as DELETE, dispatch as GET, dispatch as POST, dispatch as PUT } from '@/lib/http/dispatch'

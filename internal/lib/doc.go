// Package lib has no code. Each folder below it is a small helper that knows nothing of the service, the
// journal or a host, so any layer may import it.
package lib

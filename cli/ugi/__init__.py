"""The engine behind the Universal Game Interface. docs/ugi.md has the protocol."""

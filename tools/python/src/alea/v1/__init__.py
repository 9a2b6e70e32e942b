"""The messages of proto/alea/v1. `./dev format` generates the modules here."""

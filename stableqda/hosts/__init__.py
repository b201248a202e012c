"""The places where the engine is shown."""

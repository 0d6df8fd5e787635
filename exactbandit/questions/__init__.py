"""The questions that users ask, each sent to the engine that answers it."""

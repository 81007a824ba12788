"""Playing a scenario: small steps read the state, ask prompts and emit events."""

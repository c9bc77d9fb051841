"""Adapters that turn each agent program's payloads into events."""

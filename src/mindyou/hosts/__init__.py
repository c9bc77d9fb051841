"""Adapters for agent programs (hosts): installing mindyou in each, and turning its hook payloads into events."""

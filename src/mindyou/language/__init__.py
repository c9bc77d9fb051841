"""Words to schedules and requests, in Chinese and English. The time is always an argument."""

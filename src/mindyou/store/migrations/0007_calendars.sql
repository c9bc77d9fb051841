-- What a calendar said of a reminder when it was last imported. From this format on, a schedule may also hold
-- parts, exceptions and warnings, which an earlier release would fail to read.
ALTER TABLE reminders ADD COLUMN source_version TEXT;

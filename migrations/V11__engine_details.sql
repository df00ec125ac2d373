-- The display name and capabilities of the queue's engine, as JSON. Null if its processes report only a label.
alter table history_subjects add column engine_details jsonb;

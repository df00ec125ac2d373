-- False if body is an event as JSON, which the sender formats; true if it is the request body for Slack.
alter table outbox add column formatted boolean not null default true;

-- A replica of release 0.1.0 would send an event unformatted, and so lose it. Its claim query names this column and its
-- insert does not, so during a rolling upgrade it still enqueues messages, and only upgraded replicas send them.
alter table outbox rename column id to message_id;

-- The rows that a server of release 0.1.0 wrote in a short run. The worker token's hash is that of
-- ReleaseFixture.WORKER_TOKEN, and the outbox keeps only its first two rows.
delete from session_key;
insert into alert_silences (id, environment, name, ends_at, actor_id, actor_name, reason) overriding system value values
    ('1', 'production', 'queue-size:mail', '2027-02-07T16:08:01.985Z', 'token:admin', 'admin', 'backfill');
insert into alert_turns (environment, kind, due_at, holder) values
    ('contract', 'dead-set', '2027-01-08T16:08:05.359496Z', '2811d223-7e55-46fb-accf-e803584fc923'),
    ('contract', 'diversion-unread', '2027-01-08T16:08:05.363122Z', '2811d223-7e55-46fb-accf-e803584fc923'),
    ('contract', 'queue-size', '2027-01-08T16:08:05.368276Z', '2811d223-7e55-46fb-accf-e803584fc923'),
    ('contract', 'redis-memory', '2027-01-08T16:08:05.393659Z', '2811d223-7e55-46fb-accf-e803584fc923'),
    ('production', 'dead-set', '2027-01-08T16:08:05.400349Z', '2811d223-7e55-46fb-accf-e803584fc923'),
    ('production', 'diversion-unread', '2027-01-08T16:08:05.409535Z', '2811d223-7e55-46fb-accf-e803584fc923'),
    ('production', 'queue-size', '2027-01-08T16:08:05.418063Z', '2811d223-7e55-46fb-accf-e803584fc923'),
    ('production', 'redis-memory', '2027-01-08T16:08:05.42424Z', '2811d223-7e55-46fb-accf-e803584fc923'),
    ('staging', 'dead-set', '2027-01-08T16:08:05.427294Z', '2811d223-7e55-46fb-accf-e803584fc923'),
    ('staging', 'diversion-unread', '2027-01-08T16:08:05.432182Z', '2811d223-7e55-46fb-accf-e803584fc923'),
    ('staging', 'queue-size', '2027-01-08T16:08:05.435391Z', '2811d223-7e55-46fb-accf-e803584fc923'),
    ('staging', 'redis-memory', '2027-01-08T16:08:05.437688Z', '2811d223-7e55-46fb-accf-e803584fc923');
insert into alerts (id, environment, kind, subject, bad_since, fired_at, fine_since, ended_at, relapses, told, hushed, summary, diagnosis, command, explained_at) overriding system value values
    ('1', 'production', 'dead-set', '', NULL, '2027-01-08T16:08:04.052Z', NULL, NULL, '0', 'true', 'false', 'The dead set holds 2 jobs, and the threshold is 2.', '2 jobs of Fail died of Boom, the last at 2023-11-14 22:13 UTC.', 'dead summary --env production', '2027-01-08T16:08:04.052Z');
insert into archives (id, token, environment, plan, state, actor_id, actor_name, door, reason, created_at, jobs, census) values
    ('16', 'd076375d-5d8e-4443-bd96-987a58beec9b', 'production', '{"verb": "remove", "limit": 2147483647, "queue": "default", "filter": {"ids": [], "scope": {"values": {"user": ["mallory"]}}, "classes": [], "workers": []}, "atMillis": 1799424482162, "includeScheduled": false}', 'DONE', 'token:admin', 'admin', 'API', NULL, '2027-01-08T16:08:02.162Z', '3', '{"seen": 3, "matched": 3, "workers": [{"jobs": 3, "name": "Spam"}], "unreadable": 0, "matchedWorkers": [{"jobs": 3, "name": "Spam"}]}');
insert into audit (id, change_id, environment, revision, revision_id, at, actor_id, actor_name, door, action, kind, name, before, after, reason, ignored_checks) overriding system value values
    ('1', '1', NULL, NULL, NULL, '2027-01-08T16:08:01.209Z', 'token:admin', 'admin', 'API', 'token create', 'token', 'workers', NULL, '{"role": "worker"}', NULL, '{}'),
    ('2', '2', 'production', '1', '01a2f60e9824210cde913015', '2027-01-08T16:08:01.316Z', 'token:admin', 'admin', 'API', 'jobs defer', 'flag', 'run_jobs_Mail', NULL, '{"flag": {"name": "run_jobs_Mail", "gates": [{"scope": {}, "value": {"percent": 0.0}}], "suspended": false}}', 'mail is down', '{}'),
    ('3', '3', 'production', '2', '01a2f60e98d62ed087370cd2', '2027-01-08T16:08:01.494Z', 'token:admin', 'admin', 'API', 'jobs drop', 'flag', 'drop_jobs_Spam', NULL, '{"flag": {"name": "drop_jobs_Spam", "gates": [{"scope": {"user": "mallory"}, "value": {"percent": 100.0}, "expiry": {"atMillis": 1802016481494}}], "suspended": false}}', NULL, '{consistency}'),
    ('4', '4', 'production', '3', '01a2f60e98f74b4ca32cd240', '2027-01-08T16:08:01.527Z', 'token:admin', 'admin', 'API', 'feature set', 'flag', 'new_checkout', NULL, '{"flag": {"name": "new_checkout", "gates": [{"scope": {}, "value": {"percent": 25.0}}], "suspended": false}}', NULL, '{consistency}'),
    ('5', '5', 'production', '4', '01a2f60e990cc32072e70459', '2027-01-08T16:08:01.548Z', 'token:admin', 'admin', 'API', 'feature ramp', 'flag', 'run_jobs_Ramped', NULL, '{"flag": {"name": "run_jobs_Ramped", "gates": [{"scope": {}, "value": {"percent": 10.0}}], "suspended": false}, "ramp": {"plan": {"steps": [10.0, 100.0], "everyMillis": 2592000000, "maxErrorPercent": 5.0}, "step": 0, "stalled": false, "baseline": {"failed": 0, "succeeded": 0}, "stepStartedMillis": 1799424481548}}', NULL, '{}'),
    ('6', '6', 'production', '5', '01a2f60e996fbefeeec49478', '2027-01-08T16:08:01.647Z', 'token:admin', 'admin', 'API', 'jobs defer', 'flag', 'run_jobs_Report', NULL, '{"flag": {"name": "run_jobs_Report", "gates": [{"scope": {}, "value": {"percent": 0.0}}], "suspended": false}}', NULL, '{}'),
    ('7', '7', 'production', '6', '01a2f60e99868194dacd08c4', '2027-01-08T16:08:01.67Z', 'token:admin', 'admin', 'API', 'jobs resume', 'flag', 'run_jobs_Report', '{"flag": {"name": "run_jobs_Report", "gates": [{"scope": {}, "value": {"percent": 0.0}}], "suspended": false}}', NULL, NULL, '{}'),
    ('8', '8', 'production', '7', '01a2f60e99a20b69f6def9d9', '2027-01-08T16:08:01.698Z', 'token:admin', 'admin', 'API', 'queue pause', 'pause', 'bulk', NULL, '{"queue": "bulk", "timed": {"value": true, "untilMillis": 1802016481698}}', NULL, '{}'),
    ('9', '9', 'production', '8', '01a2f60e99c2a82763305225', '2027-01-08T16:08:01.73Z', 'token:admin', 'admin', 'API', 'limit set', 'limit', 'Export', NULL, '{"timed": {"value": {"limit": {"per": "tenant", "rate": {"jobs": 50, "perMillis": 1000}, "worker": "Export", "maxBacklog": 100, "breakerOpen": false, "concurrency": 5, "enqueueRate": {"jobs": 100, "perMillis": 1000}, "breakerPercent": 50.0}, "countedSinceMillis": 1799424481730}}, "worker": "Export"}', NULL, '{}'),
    ('10', '10', 'production', '9', '01a2f60e99e57f566a35c00c', '2027-01-08T16:08:01.765Z', 'token:admin', 'admin', 'API', 'route set', 'route', 'worker_name=Export', NULL, '{"timed": {"value": {"queue": "bulk", "position": 1799424481765000}}, "selector": "worker_name=Export"}', NULL, '{}'),
    ('11', '11', 'production', '10', '01a2f60e9a7dd01368d7a5db', '2027-01-08T16:08:01.917Z', 'token:admin', 'admin', 'API', 'divert set', 'divert', 'mail', NULL, '{"queue": "mail", "timed": {"value": {"by": "tenant", "over": 1000, "target": "mail_diverted", "diverted": []}}}', NULL, '{}'),
    ('12', '12', 'staging', '1', '01a2f60e9a99446108c22483', '2027-01-08T16:08:01.945Z', 'token:admin', 'admin', 'API', 'jobs defer', 'flag', 'run_jobs_Sync', NULL, '{"flag": {"name": "run_jobs_Sync", "gates": [{"scope": {}, "value": {"percent": 0.0}}], "suspended": false}}', NULL, '{}'),
    ('13', '13', 'staging', '2', '01a2f60e9aa8dc1d49dc78bc', '2027-01-08T16:08:01.96Z', 'token:admin', 'admin', 'API', 'lock set', 'lock', 'lock', NULL, '{"reason": "freeze"}', 'freeze', '{}'),
    ('14', '14', 'production', NULL, NULL, '2027-01-08T16:08:01.976Z', 'token:admin', 'admin', 'API', 'snooze', 'reminder', 'run_jobs_Mail', '"2027-01-08T19:08:01.316Z"', '"2027-02-07T16:08:01.972Z"', NULL, '{}'),
    ('15', '15', 'production', NULL, NULL, '2027-01-08T16:08:02.123Z', 'token:admin', 'admin', 'API', 'alert silence', 'silence', 'queue-size:mail', NULL, '"2027-02-07T16:08:01.985Z"', 'backfill', '{}'),
    ('16', '16', 'production', NULL, NULL, '2027-01-08T16:08:02.216Z', 'token:admin', 'admin', 'API', 'queue remove', 'archive', 'default', NULL, '{"verb": "remove", "limit": 2147483647, "queue": "default", "filter": {"ids": [], "scope": {"values": {"user": ["mallory"]}}, "classes": [], "workers": []}, "atMillis": 1799424482162, "includeScheduled": false}', NULL, '{}');
insert into confirmations (id, command, expires_at) values
    ('b23333d0-5ae1-48f0-b0b2-5161e321ac87', 'jobs defer Confirmed --env staging --ignore-production-check', '2027-01-08T16:18:02.316Z');
insert into controls (environment, kind, name, state, owner_id, owner_name, reason, started_at, changed_at, change_id, due_at, remind_at) values
    ('production', 'flag', 'run_jobs_Mail', '{"flag": {"name": "run_jobs_Mail", "gates": [{"scope": {}, "value": {"percent": 0.0}}], "suspended": false}}', 'token:admin', 'admin', 'mail is down', '2027-01-08T16:08:01.316Z', '2027-01-08T16:08:01.316Z', '2', NULL, '2027-02-07T16:08:01.972Z'),
    ('production', 'flag', 'new_checkout', '{"flag": {"name": "new_checkout", "gates": [{"scope": {}, "value": {"percent": 25.0}}], "suspended": false}}', 'token:admin', 'admin', NULL, '2027-01-08T16:08:01.527Z', '2027-01-08T16:08:01.527Z', '4', NULL, NULL),
    ('production', 'flag', 'run_jobs_Ramped', '{"flag": {"name": "run_jobs_Ramped", "gates": [{"scope": {}, "value": {"percent": 10.0}}], "suspended": false}, "ramp": {"plan": {"steps": [10.0, 100.0], "everyMillis": 2592000000, "maxErrorPercent": 5.0}, "step": 0, "stalled": false, "baseline": {"failed": 0, "succeeded": 0}, "stepStartedMillis": 1799424481548}}', 'token:admin', 'admin', NULL, '2027-01-08T16:08:01.548Z', '2027-01-08T16:08:01.548Z', '5', '1970-01-01T00:00:00Z', '2027-01-08T19:08:01.548Z'),
    ('production', 'pause', 'bulk', '{"queue": "bulk", "timed": {"value": true, "untilMillis": 1802016481698}}', 'token:admin', 'admin', NULL, '2027-01-08T16:08:01.698Z', '2027-01-08T16:08:01.698Z', '8', '2027-02-07T16:08:01.698Z', '2027-01-08T19:08:01.698Z'),
    ('production', 'limit', 'Export', '{"timed": {"value": {"limit": {"per": "tenant", "rate": {"jobs": 50, "perMillis": 1000}, "worker": "Export", "maxBacklog": 100, "breakerOpen": false, "concurrency": 5, "enqueueRate": {"jobs": 100, "perMillis": 1000}, "breakerPercent": 50.0}, "countedSinceMillis": 1799424481730}}, "worker": "Export"}', 'token:admin', 'admin', NULL, '2027-01-08T16:08:01.73Z', '2027-01-08T16:08:01.73Z', '9', NULL, '2027-01-08T19:08:01.73Z'),
    ('production', 'route', 'worker_name=Export', '{"timed": {"value": {"queue": "bulk", "position": 1799424481765000}}, "selector": "worker_name=Export"}', 'token:admin', 'admin', NULL, '2027-01-08T16:08:01.765Z', '2027-01-08T16:08:01.765Z', '10', NULL, '2027-01-08T19:08:01.765Z'),
    ('production', 'divert', 'mail', '{"queue": "mail", "timed": {"value": {"by": "tenant", "over": 1000, "target": "mail_diverted", "diverted": []}}}', 'token:admin', 'admin', NULL, '2027-01-08T16:08:01.917Z', '2027-01-08T16:08:01.917Z', '11', NULL, '2027-01-08T19:08:01.917Z'),
    ('production', 'flag', 'drop_jobs_Spam', '{"flag": {"name": "drop_jobs_Spam", "gates": [{"scope": {"user": "mallory"}, "value": {"percent": 100.0}, "expiry": {"atMillis": 1802016481494}}], "suspended": false}}', 'token:admin', 'admin', NULL, '2027-01-08T16:08:01.494Z', '2027-01-08T16:08:01.494Z', '3', '2027-02-07T16:08:01.494Z', '2027-01-08T19:08:01.494Z'),
    ('staging', 'lock', 'lock', '{"reason": "freeze"}', 'token:admin', 'admin', 'freeze', '2027-01-08T16:08:01.96Z', '2027-01-08T16:08:01.96Z', '13', NULL, NULL),
    ('staging', 'flag', 'run_jobs_Sync', '{"flag": {"name": "run_jobs_Sync", "gates": [{"scope": {}, "value": {"percent": 0.0}}], "suspended": false}}', 'token:admin', 'admin', NULL, '2027-01-08T16:08:01.945Z', '2027-01-08T16:08:01.945Z', '12', NULL, '2027-01-08T19:08:01.945Z');
insert into ended_sessions (id, expires_at) values
    ('0ac08151-c93a-4390-81b0-5dd817489dd9', '2027-01-09T04:08:02.461Z');
insert into history_subjects (id, environment, kind, name, engine, first_at, last_at) overriding system value values
    ('1', 'production', 'worker', 'Mail', NULL, '1799424460', '1799424470'),
    ('2', 'production', 'queue', 'mail', 'jobrunr', '1799424460', '1799424470');
insert into known_workers (environment, name, seen_at, succeeded, failed) values
    ('production', 'Mail', '2027-01-08T16:08:04.01Z', '590', '10');
insert into memory_samples (environment, at_millis, used_bytes) values
    ('contract', '1799424481057', '875736'),
    ('contract', '1799424484044', '884088'),
    ('contract', '1799424482084', '877560'),
    ('contract', '1799424485059', '905392'),
    ('contract', '1799424480481', '875736'),
    ('production', '1799424485089', '905392'),
    ('production', '1799424480544', '875736'),
    ('production', '1799424481101', '875736'),
    ('production', '1799424482157', '877560'),
    ('production', '1799424484117', '884088');
insert into outbox (id, destination, body, attempts, not_before, expires_at, urgent) overriding system value values
    ('1', 'C0ALERTS', E'{"blocks":[{"type":"section","text":{"type":"plain_text","text":"Deferring all Mail jobs in production (was: running).\\nChange 2 (jobs defer), by admin through the API. Reason: mail is down","emoji":false}},{"type":"actions","elements":[{"type":"button","text":{"type":"plain_text","text":"Undo","emoji":false},"action_id":"run-0/chatops","value":"undo 2"}]}],"channel":"C0ALERTS","mrkdwn":false,"text":"Deferring all Mail jobs in production (was: running).\\nChange 2 (jobs defer), by admin through the API. Reason: mail is down","unfurl_links":false,"unfurl_media":false}', '2', '2027-01-08T16:08:06.02Z', '2027-01-09T16:08:01.382Z', 'false'),
    ('2', 'C0ALERTS', E'{"blocks":[{"type":"section","text":{"type":"plain_text","text":"Dropping Spam jobs where user\\u003dmallory in production (was: running).\\nElsewhere: running.\\nDropped jobs are gone for good: Sluice keeps no copy, and undo does not bring them back.\\nChange 3 (jobs drop), by admin through the API.\\nThis overrode the consistency check.\\nExpires in 30 d, at 2027-02-07 16:08 UTC (then: running).","emoji":false}},{"type":"actions","elements":[{"type":"button","text":{"type":"plain_text","text":"Undo","emoji":false},"action_id":"run-0/chatops","value":"undo 3"}]}],"channel":"C0ALERTS","mrkdwn":false,"text":"Dropping Spam jobs where user\\u003dmallory in production (was: running).\\nElsewhere: running.\\nDropped jobs are gone for good: Sluice keeps no copy, and undo does not bring them back.\\nChange 3 (jobs drop), by admin through the API.\\nThis overrode the consistency check.\\nExpires in 30 d, at 2027-02-07 16:08 UTC (then: running).","unfurl_links":false,"unfurl_media":false}', '0', '2027-01-08T16:08:01.509Z', '2027-01-09T16:08:01.509Z', 'false');
insert into session_key (key) values
    (E'\\x29c8132aebf6086826ddb8329560ef54858d9eff3622b9c309a2b112d7172aeb');
insert into tallies (environment, kind, name, started_at, deferred, dropped) values
    ('production', 'flag', 'run_jobs_Mail', '2027-01-08T16:08:01.316Z', '2', '0');
insert into tokens (hash, name, role, environment, created_by, created_at) values
    ('cbe5a1e6c5e75ce50e0c06d4320bf4bd92f774d9db5ac03fa12cd45ba9d342c4', 'workers', 'WORKER', NULL, 'admin', '2027-01-08T16:08:01.187Z');
insert into archive_batches (archive_id, position, place, payloads, scores) values
    ('16', '0', 'QUEUE', E'{"\\\\x7b22636c617373223a225370616d222c227175657565223a2264656661756c74222c226a6964223a2230222c2261726773223a5b5d2c226d6574612e75736572223a226d616c6c6f7279227d","\\\\x7b22636c617373223a225370616d222c227175657565223a2264656661756c74222c226a6964223a2231222c2261726773223a5b5d2c226d6574612e75736572223a226d616c6c6f7279227d","\\\\x7b22636c617373223a225370616d222c227175657565223a2264656661756c74222c226a6964223a2232222c2261726773223a5b5d2c226d6574612e75736572223a226d616c6c6f7279227d"}', '{}');
insert into history_samples (at, subject_id, step_seconds, enqueued, started, latency_millis, deferred, dropped, succeeded, failed, duration_millis, sampled, reader_millis, backlog, backlog_at_millis, oldest_millis, engine_processes, engine_at_millis, mix) values
    ('1799424000', '2', '1800', '524.82', '524.82', '1049.64', '1.7494', '0', '516.073', '8.747', '5248.2', '0', '17494', NULL, NULL, NULL, NULL, NULL, '{"parts":{"Mail":[524.82,524.82,1049.64,1.75,0.0,516.07,8.75,5248.2,0.0]},"tenants":{"tenant=acme":[262.41,262.41,0.0,0.0,0.0,0.0,0.0,0.0,0.0]}}'),
    ('1799424000', '1', '1800', '524.82', '524.82', '1049.64', '1.7494', '0', '516.073', '8.747', '5248.2', '0', '17494', NULL, NULL, NULL, NULL, NULL, '{"parts":{"mail":[524.82,524.82,1049.64,1.75,0.0,516.07,8.75,5248.2,0.0]},"tenants":{"tenant=acme":[262.41,262.41,0.0,0.0,0.0,0.0,0.0,0.0,0.0]}}'),
    ('1799424420', '2', '60', '524.82', '524.82', '1049.64', '1.7494', '0', '516.073', '8.747', '5248.2', '0', '17494', NULL, NULL, NULL, NULL, NULL, '{"parts":{"Mail":[524.82,524.82,1049.64,1.75,0.0,516.07,8.75,5248.2,0.0]},"tenants":{"tenant=acme":[262.41,262.41,0.0,0.0,0.0,0.0,0.0,0.0,0.0]}}'),
    ('1799424420', '1', '60', '524.82', '524.82', '1049.64', '1.7494', '0', '516.073', '8.747', '5248.2', '0', '17494', NULL, NULL, NULL, NULL, NULL, '{"parts":{"mail":[524.82,524.82,1049.64,1.75,0.0,516.07,8.75,5248.2,0.0]},"tenants":{"tenant=acme":[262.41,262.41,0.0,0.0,0.0,0.0,0.0,0.0,0.0]}}'),
    ('1799424460', '1', '10', '224.82', '224.82', '449.64', '0.7494', '0', '221.073', '3.747', '2248.2', '0', '7494', NULL, NULL, NULL, NULL, NULL, '{"parts":{"mail":[224.82,224.82,449.64,0.75,0.0,221.07,3.75,2248.2,0.0]},"tenants":{"tenant=acme":[112.41,112.41,0.0,0.0,0.0,0.0,0.0,0.0,0.0]}}'),
    ('1799424460', '2', '10', '224.82', '224.82', '449.64', '0.7494', '0', '221.073', '3.747', '2248.2', '0', '7494', NULL, NULL, NULL, NULL, NULL, '{"parts":{"Mail":[224.82,224.82,449.64,0.75,0.0,221.07,3.75,2248.2,0.0]},"tenants":{"tenant=acme":[112.41,112.41,0.0,0.0,0.0,0.0,0.0,0.0,0.0]}}'),
    ('1799424470', '1', '10', '300', '300', '600', '1', '0', '295', '5', '3000', '0', '10000', NULL, NULL, NULL, NULL, NULL, '{"parts":{"mail":[300.0,300.0,600.0,1.0,0.0,295.0,5.0,3000.0,0.0]},"tenants":{"tenant=acme":[150.0,150.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0]}}'),
    ('1799424470', '2', '10', '300', '300', '600', '1', '0', '295', '5', '3000', '0', '10000', NULL, NULL, NULL, NULL, NULL, '{"parts":{"Mail":[300.0,300.0,600.0,1.0,0.0,295.0,5.0,3000.0,0.0]},"tenants":{"tenant=acme":[150.0,150.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0]}}');
select setval('audit_id_seq', 16);
select setval('outbox_id_seq', 13);
select setval('history_subjects_id_seq', 2);
select setval('alerts_id_seq', 1);
select setval('alert_silences_id_seq', 1);

-- Flyway's record of the migrations of release 0.1.0.
create table flyway_schema_history (
    installed_rank integer primary key, version varchar(50), description varchar(200) not null, type varchar(20) not null,
    script varchar(1000) not null, checksum integer, installed_by varchar(100) not null,
    installed_on timestamp not null default now(), execution_time integer not null, success boolean not null
);
insert into flyway_schema_history (installed_rank, version, description, type, script, checksum, installed_by, installed_on, execution_time, success) values
    ('1', '1', 'controls audit and tokens', 'SQL', 'db/migration/V1__controls_audit_and_tokens.sql', '1797776734', 'sluice', '2027-01-08 16:07:58.616908', '20', 'true'),
    ('2', '2', 'outbox and confirmations', 'SQL', 'db/migration/V2__outbox_and_confirmations.sql', '886150443', 'sluice', '2027-01-08 16:07:58.660914', '5', 'true'),
    ('3', '3', 'archives', 'SQL', 'db/migration/V3__archives.sql', '704232849', 'sluice', '2027-01-08 16:07:58.678272', '6', 'true'),
    ('4', '4', 'history', 'SQL', 'db/migration/V4__history.sql', '676194474', 'sluice', '2027-01-08 16:07:58.69334', '8', 'true'),
    ('5', '5', 'alerts', 'SQL', 'db/migration/V5__alerts.sql', '-1109689192', 'sluice', '2027-01-08 16:07:58.709989', '9', 'true'),
    ('6', '6', 'console sessions', 'SQL', 'db/migration/V6__console_sessions.sql', '-27364679', 'sluice', '2027-01-08 16:07:58.726133', '5', 'true'),
    ('7', '7', 'audit digests', 'SQL', 'db/migration/V7__audit_digests.sql', '691924101', 'sluice', '2027-01-08 16:07:58.739988', '3', 'true');

-- Messages on their way to Slack. Each destination's go out in the order of their ids.
create table outbox (
    id          bigint generated always as identity primary key,
    destination text        not null,
    -- Null once it is sent: the row then only keeps the next message from following too soon.
    body        text,
    attempts    integer     not null,
    not_before  timestamptz not null,
    expires_at  timestamptz not null
);
create index outbox_by_destination on outbox (destination, id);

-- Commands that wait for a click on Confirm.
create table confirmations (
    id         text primary key,
    command    text        not null,
    expires_at timestamptz not null
);

-- Audit search uses a trigram index, which a server builds concurrently after its start: see AuditIndexJob.
-- Without the extension, a search scans the table.
do $$
begin
    create extension if not exists pg_trgm;
exception when others then
    -- The user lacks the privilege, or the host does not ship or allow the extension. The server logs a warning.
    null;
end $$;

-- Not dropped, because 0.1.0 replicas read and write it until a rolling upgrade has replaced them.
comment on table audit_digests is 'Unused since Sluice 0.2.0.';

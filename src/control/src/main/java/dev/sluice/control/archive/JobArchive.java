package dev.sluice.control.archive;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.sluice.control.auth.Actor;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.queues.store.BulkOperation;
import dev.sluice.control.queues.store.MatchStatistics;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The record of one bulk removal, move or retry.
 *
 * @param id the archive id, which is also the change id in the audit log
 * @param jobs the number of archived jobs, which equals the number of affected jobs
 * @param census the match statistics; null while the operation runs, and if it was aborted
 */
public record JobArchive(
        long id,
        @JsonIgnore String token,
        String environment,
        BulkOperation plan,
        ArchiveState state,
        Actor actor,
        RequestSource door,
        @Nullable String reason,
        Instant createdAt,
        long jobs,
        @Nullable MatchStatistics census) {

    /** The lifecycle state of an archive. */
    public enum ArchiveState {
        RUNNING,
        DONE,
        RESTORING,
        RESTORED;

        @JsonValue
        public String getLabel() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Returns the number of matching jobs that were skipped because of the limit. */
    @JsonProperty("left")
    public long left() {
        return census == null || jobs < plan.limit() ? 0 : Math.max(0, census.matched() - jobs);
    }

    @JsonProperty("completed")
    public boolean completed() {
        return census != null && left() == 0;
    }
}

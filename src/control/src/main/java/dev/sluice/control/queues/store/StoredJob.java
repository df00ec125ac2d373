package dev.sluice.control.queues.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The metadata of a job in an engine's store. The arguments and the error message are omitted, so that they cannot leak
 * into chat or a log.
 *
 * @param worker the job class; for a wrapped job, the inner class
 * @param className the class that the engine runs
 * @param sinceMillis the time at which the job was enqueued or added to the dead set; 0 if unknown
 * @param attributes alternating names and values, because a map per job would double the time to count a million jobs
 * @param uniqueStamp the unique lock token, if any. Its key may contain arguments, and is never displayed
 */
public record StoredJob(
        String worker,
        String className,
        String id,
        String queue,
        String error,
        long sinceMillis,
        List<String> attributes,
        @Nullable String uniqueStamp) {

    public @Nullable String findAttribute(String name) {
        for (int i = 0; i < attributes.size(); i += 2) {
            if (attributes.get(i).equals(name)) {
                return attributes.get(i + 1);
            }
        }
        return name.equals("queue") ? queue : null;
    }
}

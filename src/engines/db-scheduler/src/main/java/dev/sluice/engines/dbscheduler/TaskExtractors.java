package dev.sluice.engines.dbscheduler;

import static java.util.Objects.requireNonNull;

import com.github.kagkarlsson.scheduler.task.TaskInstance;
import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Unique;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The application's functions that extract attributes and a unique key from a task instance. Either may throw. */
record TaskExtractors(
        Function<TaskInstance<?>, Map<String, String>> attributes, Function<TaskInstance<?>, @Nullable Unique> unique) {

    TaskExtractors {
        requireNonNull(attributes, "the attributes function is null");
        requireNonNull(unique, "the unique function is null");
    }

    /**
     * Returns the attributes with the lock token. A row cannot store the token, so it is recomputed from the instance
     * id.
     */
    Map<String, String> extractAttributesWithToken(TaskInstance<?> instance) {
        Unique key = unique.apply(instance);
        return Admission.addStamp(attributes.apply(instance), key == null ? null : key.computeStamp(instance.getId()));
    }
}

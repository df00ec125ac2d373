package dev.sluice.server.console;

import dev.sluice.control.common.StoreUnavailableException;
import dev.sluice.control.storage.TransactionRunner;
import java.util.function.Supplier;
import org.jspecify.annotations.NullUnmarked;
import org.jspecify.annotations.Nullable;

/** The value of a page section, or its error message. A store outage affects only the sections that use that store. */
public record PageSection<T>(@Nullable T value, @Nullable String error) {

    static <T> PageSection<T> tryLoad(Supplier<T> loader) {
        try {
            return new PageSection<>(loader.get(), null);
        } catch (StoreUnavailableException exception) {
            return new PageSection<>(null, exception.getMessage());
        }
    }

    /** Loads a section from PostgreSQL. Fails immediately if the database is already known to be unreachable. */
    static <T> PageSection<T> tryLoadFromDatabase(TransactionRunner transactionRunner, Supplier<T> loader) {
        return transactionRunner.isReachable()
                ? tryLoad(loader)
                : new PageSection<>(null, "PostgreSQL is unavailable.");
    }

    /** Returns {@code value} for templates, because Qute cannot type-check the annotated type {@code @Nullable T}. */
    @NullUnmarked
    public T getContent() {
        return value;
    }

    T orElse(T defaultValue) {
        return value == null ? defaultValue : value;
    }
}
